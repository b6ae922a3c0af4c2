import type { Task } from "../engine/action.js";
import { StepError } from "../errors.js";
import type { Validator } from "../validator.js";
import { type Call, callOf, EVALUATOR, type Evaluated, evaluate, productOf, threw, transform } from "./transform.js";

/** For this long an expression may hold up the process, and with it signals, other steps and the lock's beat. */
const PATIENCE_MS = 1000;
const IN_THREAD = `const { parentPort, workerData: [code, call] } = require("worker_threads");
parentPort.postMessage(require("vm").runInNewContext(code, Object.create(null))(...call))`;

/** A transform that could spin for ever. It has no effects, so a slow one can begin again in a thread of its own. */
export function loopingTransform<T>(source: string, input: unknown, validate?: Validator): Task<T> {
  return {
    ...transform<T>(source, input, validate),
    perform({ timeoutMs = Infinity, signal }) {
      const call = callOf(source, input);
      try {
        return productOf<T>(evaluate(call, Math.min(timeoutMs, PATIENCE_MS)), validate);
      } catch (error) {
        if (!(error instanceof StepError) || error.failure.reason !== "timeout" || timeoutMs <= PATIENCE_MS)
          throw error;
        return evaluateInThread(call, signal).then((evaluated) => productOf<T>(evaluated, validate));
      }
    },
  };
}

async function evaluateInThread(call: Call, signal: AbortSignal): Promise<Evaluated> {
  const { Worker } = await import("node:worker_threads");
  signal.throwIfAborted();
  const worker = new Worker(IN_THREAD, { eval: true, execArgv: [], workerData: [EVALUATOR, call] });
  return new Promise<Evaluated>((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    worker.on("message", resolve).on("error", (error) => reject(threw(error)));
  }).finally(() => worker.terminate());
}
