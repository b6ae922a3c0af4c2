// The tool and model steps that a runtime module serves.
import type { Attempt, Task } from "../engine/action.js";
import { untilAborted } from "../engine/deadline.js";
import { messageOf, StepError, verificationError } from "../errors.js";
import type { AnswerFormat } from "../models/model.js";
import { costOf, type Price } from "../models/price.js";
import type { Tool } from "../steps/tool.js";
import { conform, type Validator } from "../validator.js";
import { field, type Untyped } from "../values.js";
import { type CurrentCall, calls, TRAITS } from "./current-call.js";
import { DEFAULT_LLMS } from "./default-runtime.js";
import { serving } from "./families.js";
import { effectOf, type ToolUse } from "./foreign-tools.js";
import { hasModule, moduleOf } from "./module.js";
import type { ModelHandler, ModelRequest, ToolContext } from "./types.js";

/** Gives the result as JSON would have it, which is what a resume will find. */
async function callModule(
  name: string,
  call: Omit<CurrentCall, "providers">,
  { endsItself }: { endsItself: boolean },
  handle: (context: ToolContext) => unknown,
): Promise<unknown> {
  const { attempt } = call;
  const { signal, path } = attempt;
  const { context, providers } = moduleOf(attempt.environment);
  const step = context.stepAt(path) ?? { id: path, path, kind: "tool" };
  // The tools of wfc's own registry look for the attempt.
  const given = Object.defineProperty({ ...context.of(step), signal, cwd: attempt.environment.cwd }, "attempt", {
    value: attempt,
  });
  const work = () => calls.run({ ...call, providers }, handle, given);
  try {
    const result = await (endsItself ? work() : untilAborted(signal, work));
    return JSON.parse(JSON.stringify(result) ?? "null");
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof StepError) throw error;
    const kind = error instanceof Error ? error.name : "Error";
    throw new StepError({ name: kind, message: `${name} failed: ${messageOf(error)}`, reason: "worker_error" });
  }
}

export function moduleTool(name: string, use: ToolUse = {}): Tool<Untyped> {
  return {
    name,
    effect: effectOf(use),
    run(input, attempt) {
      const handler = serving(moduleOf(attempt.environment).tools, name);
      if (!handler) throw new Error(`The runtime module has no tool ${name}.`);
      // A plugin of wfc's own has a server to end before the step does.
      const manner = { endsItself: TRAITS.has(handler) };
      return callModule(name, { attempt, tool: { ...use, name } }, manner, (context) => handler(input, context));
    },
  };
}

/** A built-in tool, unless the module has one of its name. */
export function replaceable<BuiltIn extends Tool<Untyped>>(builtIn: BuiltIn): BuiltIn {
  const { name } = builtIn;
  const run: BuiltIn["run"] = (input, attempt) => {
    const isReplaced = hasModule(attempt.environment) && serving(moduleOf(attempt.environment).tools, name);
    return (isReplaced ? moduleTool(name) : builtIn).run(input, attempt);
  };
  return { ...builtIn, run };
}

interface ModuleModelCall extends Pick<ModelRequest, "llm" | "prompt" | "schema" | "jsonSchema"> {
  input?: unknown;
  docs?: string;
  price?: Price;
  /** For a module that hands the call on to a built-in provider. */
  format: AnswerFormat;
  validate: Validator;
}

export function moduleModel<T>(call: ModuleModelCall): Task<T> {
  const { llm, prompt, input, docs = "", price, format, validate } = call;
  const { provider, model } = llm;
  return {
    kind: "llm",
    effect: "local",
    inputs: { model, prompt, input },
    validate,
    async perform(attempt) {
      const { llms, context } = moduleOf(attempt.environment);
      const handler: ModelHandler = llms.get(provider) ?? field(DEFAULT_LLMS, provider);
      const copies = structuredClone({ llm, input: input ?? {}, schema: call.schema, jsonSchema: call.jsonSchema });
      const request = {
        ...copies,
        prompt,
        docs,
        feedback: attempt.feedback?.reason === "verification_failed" ? attempt.feedback.message : undefined,
        context: { docs, metadata: { ...context.workflow.metadata } },
        reportUsage: usageReporter(attempt, provider, price),
      };
      const question = { format, validate, price, model, schema: copies.schema };
      const answer = await callModule(
        `The provider ${provider}`,
        { attempt, question },
        { endsItself: false },
        (given) => handler({ ...given, ...request }),
      );
      const reject = (problems: string) =>
        verificationError(`The answer does not match the schema: ${problems}.`, answer);
      return { value: conform<T>(answer, validate, reject) };
    },
  };
}

const usageReporter =
  (attempt: Attempt, provider: string, price: Price | undefined): ModelRequest["reportUsage"] =>
  ({ inputTokens: input, outputTokens: output, usd }) => {
    if (![input, output, usd ?? 0].every((amount) => Number.isFinite(amount) && amount >= 0))
      throw new TypeError("reportUsage takes `inputTokens` and `outputTokens`, as numbers.");
    const cost = usd ?? (price && costOf(price, { input, output, cachedInput: 0 }));
    attempt.charge({ input_tokens: input, output_tokens: output, usd: cost, provider });
  };
