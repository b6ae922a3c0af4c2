import { type Context, createContext, Script } from "node:vm";
import type { Product, Task } from "../engine/action.js";
import { timeoutError } from "../engine/deadline.js";
import { codeOf, messageOf, StepError, Stopped, verificationError } from "../errors.js";
import { conform, type Validator } from "../validator.js";

/** Runs inside the context. Only strings cross its border, so an expression can reach none of the host's objects. */
export const EVALUATOR = `(() => {
  const { parse, stringify } = JSON, compile = Function, compiled = new Map();
  const refuseCollections = (_, value) => {
    if (value instanceof Set || value instanceof Map) throw new TypeError("a Set or Map is not JSON; write [...it]");
    return value;
  };
  return (source, input, isText) => {
    if (!compiled.has(source)) compiled.set(source, compile("input", "return (" + source + "\\n)"));
    const result = compiled.get(source)(isText || input === undefined ? input : parse(input));
    if (result instanceof Promise) throw new TypeError("a transform cannot be asynchronous");
    if (typeof result === "string") return [result, true];
    const json = stringify(result) ?? "null";
    if (json.includes("{}")) stringify(result, refuseCollections);
    return [json, false];
  };
})()`;

export type Call = [source: string, input: string | undefined, isText: boolean];
export type Evaluated = [result: string, isText: boolean];
type Evaluate = (...call: Call) => Evaluated;

let sandbox: Evaluate | undefined;

/** Evaluates the author's JavaScript on a copy of `input`. */
export function transform<T>(source: string, input: unknown, validate?: Validator): Task<T> {
  return {
    kind: "transform",
    effect: "none",
    inputs: input,
    validate,
    perform: ({ timeoutMs }) => productOf<T>(evaluate(callOf(source, input), timeoutMs), validate),
  };
}

export const callOf = (source: string, input: unknown): Call =>
  typeof input === "string" ? [source, input, true] : [source, JSON.stringify(input), false];

export function productOf<T>([result, isText]: Evaluated, validate: Validator | undefined): Product<T> {
  const reject = (problems: string) => verificationError(`The result does not match \`out\`: ${problems}.`);
  return { value: conform<T>(isText ? result : JSON.parse(result), validate, reject) };
}

export function evaluate(call: Call, timeoutMs: number | undefined): Evaluated {
  sandbox ??= new Script(EVALUATOR).runInContext(createContext(Object.create(null))) as Evaluate;
  const inside = sandbox;
  const work = () => inside(...call);
  try {
    // A watchdog costs a thread for each call.
    return timeoutMs === undefined ? work() : watched(work, timeoutMs);
  } catch (error) {
    if (codeOf(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT") throw timeoutError(timeoutMs ?? 0);
    if (codeOf(error) === "ERR_SCRIPT_EXECUTION_INTERRUPTED") throw new Stopped();
    throw threw(error);
  }
}

export const threw = (error: unknown) =>
  new StepError({
    name: "TransformError",
    message: `The expression threw: ${messageOf(error)}`,
    reason: "worker_error",
  });

let watcher: Context | undefined;
/** `vm` can only watch a script, so the call is made from one, in a context that no expression sees. */
function watched<T>(work: () => T, timeout: number): T {
  watcher ??= createContext();
  watcher.work = work;
  return new Script("work()").runInContext(watcher, { timeout, breakOnSigint: true });
}
