import { type Context, createContext, Script } from "node:vm";
import type { Task } from "../engine/action.js";
import { timeoutError } from "../engine/deadline.js";
import { codeOf, messageOf, StepError, Stopped, verificationError } from "../errors.js";
import { conform, type Validator } from "../validator.js";

/** Runs inside the context. Only strings cross its border, so an expression can reach none of the host's objects. */
const EVALUATOR = `(() => {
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

type Evaluate = (source: string, input: string | undefined, isText: boolean) => [result: string, isText: boolean];

let sandbox: Evaluate | undefined;

/** Evaluates the author's JavaScript on a copy of `input`. */
export function transform<T>(source: string, input: unknown, validate?: Validator): Task<T> {
  return {
    kind: "transform",
    effect: "none",
    inputs: input,
    validate,
    perform({ timeoutMs }) {
      const reject = (problems: string) => verificationError(`The result does not match \`out\`: ${problems}.`);
      return { value: conform<T>(evaluate(source, input, timeoutMs), validate, reject) };
    },
  };
}

function evaluate(source: string, input: unknown, timeoutMs: number | undefined): unknown {
  sandbox ??= new Script(EVALUATOR).runInContext(createContext(Object.create(null))) as Evaluate;
  const inside = sandbox;
  const work = () =>
    typeof input === "string" ? inside(source, input, true) : inside(source, JSON.stringify(input), false);
  try {
    // A watchdog costs a thread for each call, so only an expression that can spin for ever gets one unasked.
    const isWatched = timeoutMs !== undefined || /\b(for|while)\s*\(/.test(source);
    const [result, isText] = isWatched ? watched(work, timeoutMs) : work();
    return isText ? result : JSON.parse(result);
  } catch (error) {
    if (codeOf(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT") throw timeoutError(timeoutMs ?? 0);
    if (codeOf(error) === "ERR_SCRIPT_EXECUTION_INTERRUPTED") throw new Stopped();
    throw new StepError({
      name: "TransformError",
      message: `The expression threw: ${messageOf(error)}`,
      reason: "worker_error",
    });
  }
}

let watcher: Context | undefined;
/** `vm` can only watch a script, so the call is made from one, in a context that no expression sees. */
function watched<T>(work: () => T, timeout: number | undefined): T {
  watcher ??= createContext();
  watcher.work = work;
  return new Script("work()").runInContext(watcher, { timeout, breakOnSigint: true });
}
