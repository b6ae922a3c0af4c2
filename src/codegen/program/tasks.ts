// The code for steps that hold no other steps.

import * as builtInTools from "../../../runtime-lib/tools/index.js";
import { agentOf } from "../../builtins/agent-steps.js";
import { priceOf } from "../../builtins/prices.js";
import { PROVIDERS } from "../../builtins/providers.js";
import { signatureOf, TOOLS } from "../../builtins/tools.js";
import { commandResult } from "../../check/results.js";
import { type Schema, schemaOfType } from "../../ir/schema.js";
import { typeOfSchema } from "../../ir/type-of-schema.js";
import { ANY, type Type } from "../../ir/types.js";
import { allSteps, withCallees } from "../../ir/walk.js";
import type { Group, Step, StepOf, Workflow } from "../../ir/workflow.js";
import { unreachable } from "../../support/unreachable.js";
import { answerFormatOf } from "../answer-format.js";
import { surelyFits } from "../surely-fits.js";
import { emitAgent } from "./agents.js";
import { call, literal, longText, object, objectUnlessEmpty, optionalLiteral } from "./code.js";
import type { Emitter } from "./emitter.js";
import { factsOf } from "./expressions/facts.js";
import { emitCondition } from "./expressions/operators.js";
import { rehearsedSetting } from "./expressions/rehearsal.js";
import { emitCommand, emitPrompt, emitText } from "./expressions/texts.js";
import { emit, emitAs, emitNeeded, emitOptional } from "./expressions/values.js";
import { emitBoundTool, emitModuleModel, emitProvider } from "./integrations.js";
import type { RuntimeValue } from "./module.js";

const EFFECTS = new Map(Object.values(builtInTools).map(({ name, effect }) => [name, effect]));

const owners = new WeakMap<Workflow, boolean>();

/** Whether some step takes all that changes while it runs for its own doing. */
function ownsWorkspace(workflow: Workflow): boolean {
  const owns = (step: Step) => step.recovery === "reset" || (step.kind === "agent" && step.allowedPaths !== undefined);
  const answer = owners.get(workflow) ?? withCallees(workflow).flatMap(allSteps).some(owns);
  owners.set(workflow, answer);
  return answer;
}

export function emitTask(emitter: Emitter, step: Exclude<Step, Group>): string {
  const { module } = emitter;
  const validatorOf = (schema: Schema | undefined) => schema && module.validator(step.id, schema.json);
  const undoable = (task: string) => (step.recovery === "reset" ? call(module.use("resetting"), task) : task);
  switch (step.kind) {
    case "tool":
      return undoable(emitTool(emitter, step));
    case "llm": {
      const agent = agentOf(step);
      if (agent) return emitAgent(emitter, agent);
      const { text, inModule } = step.model.provider;
      return PROVIDERS.has(text) && !inModule ? emitModelCall(emitter, step) : emitModuleModel(emitter, step);
    }
    case "agent":
      return emitAgent(emitter, step);
    case "shell":
      return step.recovery !== "reset" && ownsWorkspace(emitter.workflow)
        ? call(module.use("takingTurns"), emitShell(emitter, step))
        : undoable(emitShell(emitter, step));
    case "transform":
      return call(
        module.use(/\b(for|while)\s*\(/.test(step.code.value) ? "loopingTransform" : "transform"),
        longText(step.code.value),
        emitOptional(emitter, step.input) ?? "undefined",
        validatorOf(step.out),
      );
    case "gate": {
      const settings = {
        prompt: emitText(emitter, step.prompt),
        choices: step.choices && rehearsedSetting(emitter, step.choices, emitNeeded(emitter, step.choices), "list"),
        validate: validatorOf(step.schema),
        fallback: emitOptional(emitter, step.default),
        required: optionalLiteral(step.required),
        numbered: optionalLiteral(step.numbered),
        saveTo: step.saveTo && emitText(emitter, step.saveTo),
        rejectOn: optionalLiteral(step.rejectOn),
      };
      return call(module.use("gate"), object(settings));
    }
    case "fail":
      return call(
        module.use("fail"),
        emitText(emitter, step.message),
        objectUnlessEmpty({ data: emitOptional(emitter, step.data), exitCode: optionalLiteral(step.exitCode) }),
      );
    case "branch": {
      const targets = [step.whenTrue, step.whenFalse].map((jump) => literal(jump.to === "step" ? jump.id : jump.to));
      return call(module.use("choose"), emitCondition(emitter, step.condition), ...targets);
    }
    case "call":
      return call(
        module.use("call"),
        emitter.callees.get(step.workflow),
        emitAs(emitter, step.args, { type: typeOfSchema(step.workflow.inputs.json) }),
      );
    case "invalid":
      throw new Error("A step with an error reached code generation.");
    default:
      return unreachable(step);
  }
}

function emitShell(emitter: Emitter, step: StepOf<"shell">): string {
  const { module } = emitter;
  const { out, cwd, env, stdin } = step;
  const settings = {
    ...emitCommand(emitter, step.command),
    cwd: cwd && emitText(emitter, cwd),
    env: env && object(env.map(({ key, value }) => [key.text, emit(emitter, value)])),
    stdin: stdin && emitNeeded(emitter, stdin),
    parse: optionalLiteral(step.parse),
    anyExit: optionalLiteral(step.anyExit),
    validate: out && !surelyFits(commandResult(step), out.json) ? module.validator(step.id, out.json) : undefined,
  };
  return call(module.use("shell"), object(settings));
}

/** A tool gets only the validators that could have something to say. */
function emitTool(emitter: Emitter, step: StepOf<"tool">): string {
  const { module } = emitter;
  const { id, tool, args, out } = step;
  const { binding } = tool;
  const { runtime, service, urlField } = TOOLS.get(tool.text) ?? {};
  const { input, output } = signatureOf(tool) ?? {};
  const { type: given, presence } = factsOf(emitter, args);
  const known = presence === "sure" ? given : ANY;
  const schemaOf = (type: Type | undefined) => (type && type.kind !== "any" ? schemaOfType(type) : undefined);
  const takes = binding?.input?.json ?? schemaOf(input);
  const gives = out?.json ?? binding?.output?.json ?? schemaOf(output);
  // After an interruption, a person or a `done_if` may supply the result, and in a test a mock does.
  const mayBeSupplied =
    module.hosting === "test" ||
    EFFECTS.get(tool.text) !== "none" ||
    step.doneIf ||
    step.cache === false ||
    step.recovery === "manual";
  const checksResult = gives && (service || binding || mayBeSupplied || !surelyFits(output ?? known, gives));
  const validators = {
    input: takes && !surelyFits(known, takes) ? module.validator(`${tool.text} arguments`, takes) : undefined,
    output: checksResult ? module.validator(out ? id : tool.text, gives) : undefined,
  };
  const code = input ? emitAs(emitter, args, { type: input }, urlField) : emit(emitter, args);
  const mayWriteRemotely = ["server", "composio"].includes(binding?.origin.kind ?? "") && !binding?.isRepeatable;
  return call(
    module.use(service || mayWriteRemotely ? "serviceCall" : "tool"),
    runtime && !binding ? module.use(runtime as RuntimeValue) : emitBoundTool(emitter, tool),
    code,
    objectUnlessEmpty(validators),
  );
}

function emitModelCall(emitter: Emitter, step: StepOf<"llm">): string {
  const { module } = emitter;
  const { provider, model, maxTokens, temperature } = step.model;
  const settings = object({
    ...emitProvider(module, provider.text),
    name: model && emitNeeded(emitter, model),
    price: optionalLiteral(priceOf(step.model)),
    maxTokens: optionalLiteral(maxTokens),
    temperature: optionalLiteral(temperature),
  });
  const request = object({
    prompt: emitPrompt(emitter, step.prompt),
    input: emitOptional(emitter, step.input),
    docs: step.docs ? module.constant("docs", longText(step.docs)) : undefined,
    format: module.constant(`${step.id} format`, literal(answerFormatOf(step)), module.useType("AnswerFormat")),
    validate: module.validator(step.id, step.schema.json),
  });
  return call(
    module.use("llm"),
    model?.kind === "literal" ? module.constant("model", settings, module.useType("Model")) : settings,
    request,
  );
}
