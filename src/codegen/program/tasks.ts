// The code for steps that hold no other steps.
import { PROVIDERS } from "../../builtins/providers.js";
import { TOOLS } from "../../builtins/tools.js";
import { PROCESS_RESULT } from "../../check/results.js";
import { type Schema, schemaOfType } from "../../ir/schema.js";
import { typeOfSchema } from "../../ir/type-of-schema.js";
import type { Group, Step, StepOf } from "../../ir/workflow.js";
import { unreachable } from "../../unreachable.js";
import { answerFormatOf } from "../answer-format.js";
import { priceOf } from "../prices.js";
import { call, literal, object, objectUnlessEmpty, optionalLiteral } from "./code.js";
import type { Emitter } from "./emitter.js";
import { emit, emitAs, emitCommand, emitCondition, emitNeeded, emitOptional, emitText } from "./expressions.js";
import type { RuntimeValue } from "./module.js";

export function emitTask(emitter: Emitter, step: Exclude<Step, Group>): string {
  const { module } = emitter;
  const validatorOf = (schema: Schema | undefined) => schema && module.validator(step.id, schema.json);
  switch (step.kind) {
    case "tool":
      return emitTool(emitter, step);
    case "llm":
      return emitModelCall(emitter, step);
    case "shell": {
      // A person may give the result of an interrupted command, so one that asks before repeating needs a validator.
      const needsValidator = !step.parse && (step.cache === false || step.recovery === "manual");
      const settings = {
        ...emitCommand(emitter, step.command),
        cwd: step.cwd && emitText(emitter, step.cwd),
        env: step.env && object(step.env.map(({ key, value }) => [key.text, emit(emitter, value)])),
        stdin: step.stdin && emitNeeded(emitter, step.stdin),
        parse: optionalLiteral(step.parse),
        validate:
          validatorOf(step.out) ??
          (needsValidator ? module.validator("command", schemaOfType(PROCESS_RESULT)) : undefined),
      };
      return call(module.use("shell"), object(settings));
    }
    case "transform":
      return call(
        module.use("transform"),
        literal(step.code.value),
        emitOptional(emitter, step.input) ?? "undefined",
        validatorOf(step.out),
      );
    case "gate": {
      const settings = {
        prompt: emitText(emitter, step.prompt),
        choices: step.choices && emitNeeded(emitter, step.choices),
        validate: validatorOf(step.schema),
        fallback: emitOptional(emitter, step.default),
        required: optionalLiteral(step.required),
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

function emitTool(emitter: Emitter, { id, tool, args, out }: StepOf<"tool">): string {
  const { module } = emitter;
  const { input, output, runtime } = TOOLS.get(tool.text) ?? {};
  const result = out?.json ?? (output && schemaOfType(output));
  const validators = {
    input: input?.fields.size ? module.validator(`${tool.text} arguments`, schemaOfType(input)) : undefined,
    output: result && module.validator(out ? id : tool.text, result),
  };
  const given = input ? emitAs(emitter, args, { type: input }) : emit(emitter, args);
  return call(module.use("tool"), module.use(runtime as RuntimeValue), given, objectUnlessEmpty(validators));
}

function emitModelCall(emitter: Emitter, step: StepOf<"llm">): string {
  const { module } = emitter;
  const { provider, model, maxTokens, temperature } = step.model;
  const settings = object({
    provider: module.use(provider.text as RuntimeValue),
    name: model && emitNeeded(emitter, model),
    keyVariable: literal(PROVIDERS.get(provider.text)?.keyVariable),
    urlVariable: literal(`${provider.text.toUpperCase()}_BASE_URL`),
    price: optionalLiteral(priceOf(step.model)),
    maxTokens: optionalLiteral(maxTokens),
    temperature: optionalLiteral(temperature),
  });
  const request = object({
    prompt: emitText(emitter, step.prompt, { isPrompt: true }),
    input: emitOptional(emitter, step.input),
    docs: step.docs ? module.constant("docs", literal(step.docs)) : undefined,
    format: module.constant(`${step.id} format`, literal(answerFormatOf(step)), module.useType("AnswerFormat")),
    validate: module.validator(step.id, step.schema.json),
  });
  return call(
    module.use("llm"),
    model?.kind === "literal" ? module.constant("model", settings, module.useType("Model")) : settings,
    request,
  );
}
