// The keys that are particular to each kind of step.
import type { Expression } from "../../../ir/expressions.js";
import type { Schema } from "../../../ir/schema.js";
import type { Name } from "../../../ir/source.js";
import type { ModelChoice, Step } from "../../../ir/workflow.js";
import { unreachable } from "../../../support/unreachable.js";
import type { Form } from "../steps/keys.js";
import { writeAgent } from "./agent.js";
import type { Keys, Value } from "./layout.js";
import { writeJump } from "./policy.js";
import { writeSchema } from "./schemas.js";
import type { ValueWriter } from "./values.js";

export interface FileWriter {
  values: ValueWriter;
  /** The path to write for a called workflow. */
  pathOf(path: Name): string;
  /** The name of a guidance block with this text. */
  guidanceFor(docs: string): string;
}

export function writeAction(step: Step, { values, pathOf, guidanceFor }: FileWriter): [Form, Keys] {
  const value = (expression?: Expression) => expression && values.value(expression);
  const text = (expression?: Expression) => expression && values.text(expression);
  const expression = (given?: Expression) => given && values.expression(given);
  const schema = (given?: Schema) => given && writeSchema(given.json);
  const argumentsOf = (args: Expression) =>
    args.kind === "object" && args.entries.length === 0 ? undefined : value(args);
  const steps = "steps" in step ? step.steps.map(({ id }) => id) : undefined;

  switch (step.kind) {
    case "tool":
      return ["tool", { tool: step.tool.text, with: argumentsOf(step.args), out: schema(step.out) }];
    case "llm": {
      const settings = { llm: writeModel(step.model, values), docs: guidanceFor(step.docs) };
      return ["llm", { ...settings, prompt: text(step.prompt), input: value(step.input), schema: schema(step.schema) }];
    }
    case "agent":
      return ["agent", writeAgent(step, values)];
    case "shell": {
      const place = { cwd: text(step.cwd), env: step.env && values.entries(step.env), stdin: value(step.stdin) };
      const result = { parse: step.parse, out: schema(step.out), any_exit: step.anyExit };
      return ["cli", { command: values.command(step.command), ...place, ...result }];
    }
    case "transform":
      return ["transform", { input: value(step.input), expr: step.code.value, out: schema(step.out) }];
    case "gate": {
      const { required, numbered, rejectOn } = step;
      const answer = {
        choices: step.choices && writeChoices(step.choices, values),
        schema: schema(step.schema),
        default: value(step.default),
      };
      const after = { save_to: text(step.saveTo), reject_on: rejectOn };
      return ["human_input", { prompt: text(step.prompt), ...answer, required, numbered, ...after }];
    }
    case "fail":
      return ["fail", { message: text(step.message), data: value(step.data), exit_code: step.exitCode }];
    case "call":
      return ["call", { workflow: pathOf(step.path), with: argumentsOf(step.args) }];
    case "branch": {
      // biome-ignore lint/suspicious/noThenProperty: the language's own key.
      const arms = { then: writeJump(step.whenTrue), else: writeJump(step.whenFalse) };
      return ["branch", { if: expression(step.condition), ...arms }];
    }
    case "parallel":
      return ["parallel", { steps, concurrency: expression(step.concurrency) }];
    case "sequence":
      return ["loop", { steps }];
    case "loop": {
      const end = { while: expression(step.while), until: expression(step.until), max: expression(step.max) };
      const isEndless = !step.while && !step.until;
      return ["loop", { steps, ...end, on_max: step.continueAtMax ? "continue" : isEndless ? "fail" : undefined }];
    }
    case "invalid":
      throw new Error("A workflow with errors cannot be written.");
    default:
      return unreachable(step);
  }
}

/** A list that is written out may not repeat a choice, but leaving one out would change the numbers of the others. */
function writeChoices(choices: Expression, values: ValueWriter): Value {
  const written = values.value(choices);
  return Array.isArray(written) && new Set(written).size < written.length ? values.text(choices) : written;
}

function writeModel(
  { provider, model, temperature, maxTokens, price, structured, settings }: ModelChoice,
  values: ValueWriter,
): Keys {
  return {
    provider: provider.text,
    model: model && values.value(model),
    temperature,
    max_tokens: maxTokens,
    price,
    structured,
    ...settings,
  };
}
