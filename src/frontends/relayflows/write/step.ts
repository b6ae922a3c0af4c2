import { agentOf } from "../../../builtins/agent-steps.js";
import type { Step } from "../../../ir/workflow.js";
import { fixedPrompt } from "../../shared/fixed-prompt.js";
import { loseOtherFields, nameOfStep } from "../../shared/losses.js";
import type { Conversion } from "../../writer.js";
import { WORK_KEYS } from "../step.js";
import { writeWorker } from "./agent.js";
import { writeAgentAttempts, writeCommandAttempts } from "./attempts.js";
import { type Bound, writeBindings } from "./bindings.js";
import { codeOf, INPUT_VARIABLE, placeOf } from "./command.js";
import { type AgentDraft, type CommandDraft, type Draft, type Keys, NO_SUCH_SETTING, type Written } from "./draft.js";
import { writeGate } from "./gate.js";

type Around = Pick<Draft, "conversion" | "earlier">;

const NO_TEMPLATES = "Relayflows has no templates. It passes the results of earlier steps under `input`.";

/** Reports a step that cannot be written at all. */
export function fits(step: Step, { workflow, lose }: Conversion): boolean {
  const why = whyNot(step, workflow.constants);
  if (why) lose(step.span, nameOfStep(step), why);
  return !why;
}

function whyNot(step: Step, constants: Conversion["workflow"]["constants"]): string | undefined {
  if (step.fanOut) return "Relayflows has no fan-out.";
  // A command with a hole in it could do anything, so it is lost as a whole.
  if (step.kind === "shell") return codeOf(step.command, constants) ? undefined : NO_TEMPLATES;
  if (agentOf(step)) return undefined;
  if (step.kind === "llm") return `Relayflows calls models through agent CLIs, not \`${step.model.provider.text}\`.`;
  return "Relayflows has only commands, model calls and agents.";
}

/** For a step that `fits`. */
export function writeStep(given: Step, needs: Step[], nameOf: (step: Step) => string, around: Around): Written {
  const step = given.kind === "shell" ? given : agentOf(given);
  if (!step) throw new Error(`${given.id} does not fit`);
  const type = step.kind === "shell" ? "deterministic" : step.allowedTools?.value.length === 0 ? "llm" : "agent";
  const draft: Draft = { ...around, step, type, needs, settled: ["needs", "label"] };
  const { work, bound, keys, place } =
    step.kind === "shell" ? commandParts({ ...draft, step }) : agentParts({ ...draft, step });
  const gate = writeGate(draft, bound.bindings, place);
  const { lose } = around.conversion;
  if (given.kind === "llm") {
    draft.settled.push("docs");
    const { temperature, maxTokens, price } = given.model;
    for (const [what, value] of Object.entries({ temperature, "token limit": maxTokens, price }))
      if (value !== undefined) lose(given.span, `The ${what} of \`${given.id}\``, NO_SUCH_SETTING);
  }
  if (step.fallback?.to === "fail") draft.settled.push("fallback");
  loseOtherFields(lose, step, draft.settled, NO_SUCH_SETTING);

  const name = nameOf(given);
  const dependsOn = needs.length > 0 ? needs.map(nameOf) : undefined;
  const { cli, model, ...settings } = keys;
  return {
    name,
    type,
    output: step.kind === "shell" && step.parse ? undefined : gate.output,
    keys: {
      id: name,
      type,
      dependsOn,
      cli,
      model,
      input: bound.keys,
      [WORK_KEYS[type]]: work,
      ...settings,
      ...gate.keys,
    },
  };
}

interface Parts {
  work: string;
  bound: Bound;
  keys: Keys;
  /** Shell code that puts a check's command where the step's own runs. */
  place: string;
}

function commandParts(draft: CommandDraft): Parts {
  const { step, conversion, settled } = draft;
  settled.push("command", "anyExit");
  // With nothing but its exit code to fail it, a command that may fail is one whose exit code is only recorded.
  const onlyExitFails = step.allowFailure && !step.verify?.length && !step.retry && !step.parse;
  if (onlyExitFails) settled.push("allowFailure");
  const place = placeOf(draft);
  return {
    work: `${place}${codeOf(step.command, conversion.workflow.constants)}`,
    bound: writeBindings(draft, step.env?.find(({ key }) => key.text === INPUT_VARIABLE)?.value),
    keys: { onNonZero: step.anyExit || onlyExitFails ? "record" : undefined, ...writeCommandAttempts(draft) },
    place,
  };
}

function agentParts(draft: AgentDraft): Parts {
  const { step, conversion, settled } = draft;
  settled.push("prompt", "systemPrompt", "input");
  return {
    // The format takes no empty text.
    work: fixedPrompt(step, conversion, NO_TEMPLATES) || " ",
    bound: writeBindings(draft, step.input),
    keys: { ...writeWorker(draft), ...writeAgentAttempts(draft) },
    place: "",
  };
}
