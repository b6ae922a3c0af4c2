import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Readable } from "node:stream";
import type { Attempt, Place } from "../engine/action.js";
import { argumentError, codeOf, messageOf, StepError } from "../errors.js";
import { killFamily, markVariable } from "./kill.js";
import { identify } from "./table.js";

/** How long a background process may keep a finished command's output open in silence. */
const LINGER_MS = 1000;
/** V8 holds no longer string. */
const LARGEST_OUTPUT = 2 ** 29 - 24;

export interface ProcessResult {
  stdout: string;
  stderr: string;
  exit_code: number;
}

export interface ProcessOptions extends Place {
  stdin?: string;
  /** An open file for the process to find as descriptor 3. */
  attachment?: number;
  /** Gets each line of stdout as it comes, and may end the process. */
  onLine?(line: string): "stop" | undefined;
}

/** Runs a program in its own process group. If the attempt is aborted, it ends the whole family and then throws. */
export async function runProcess(
  attempt: Attempt,
  program: string,
  args: string[],
  { cwd: folder = "", env, stdin, attachment, onLine }: ProcessOptions = {},
): Promise<ProcessResult> {
  const { signal, family } = attempt;
  const cwd = resolve(attempt.environment.cwd, folder);
  signal.throwIfAborted();
  let child: ChildProcess;
  try {
    child = spawn(program, args, {
      cwd,
      env: { ...attempt.environment.inherited, ...env, [markVariable(family.mark)]: String(family.attempt) },
      detached: true,
      stdio: [stdin === undefined ? "ignore" : "pipe", "pipe", "pipe", attachment ?? "ignore"],
    });
  } catch (error) {
    throw startError(error, program, cwd, env);
  }
  if (child.pid === undefined) {
    throw startError(await new Promise((settle) => child.once("error", settle)), program, cwd, env);
  }

  const result: ProcessResult = { stdout: "", stderr: "", exit_code: 0 };
  const finished = collect(child, result);
  // A command need not read its input.
  child.stdin?.on("error", () => {}).end(stdin);
  let killed: Promise<void> | undefined;
  const kill = () => {
    killed ??= killFamily(family);
  };
  signal.addEventListener("abort", kill);
  try {
    attempt.adopt(identify(child.pid));
    const lines = onLine && child.stdout && readLines(child.stdout, onLine, kill);
    const fatalSignal = await finished;
    lines?.end();
    if (fatalSignal) result.exit_code = 128 + process.getBuiltinModule("node:os").constants.signals[fatalSignal];
  } catch (error) {
    kill();
    throw error;
  } finally {
    signal.removeEventListener("abort", kill);
    await killed;
  }
  if (!killed || !signal.aborted) return result;
  const { reason } = signal;
  throw reason instanceof StepError ? new StepError(reason.failure, { output: result }) : reason;
}

/** Fills `result`, and resolves with the signal that ended the process, if one did. */
function collect(child: ChildProcess, result: ProcessResult): Promise<NodeJS.Signals | null> {
  return new Promise((done, reject) => {
    let linger: NodeJS.Timeout | undefined;
    let isSilent = false;
    const streams = [child.stdout, child.stderr];
    for (const name of ["stdout", "stderr"] as const) {
      child[name]?.setEncoding("utf8").on("data", (chunk: string) => {
        if (result[name].length + chunk.length <= LARGEST_OUTPUT) result[name] += chunk;
        else reject(argumentError(`The command wrote more than 512 MB to ${name}. Send it to a file instead.`));
        isSilent = false;
        linger?.refresh();
      });
    }
    const settle = () => {
      clearTimeout(linger);
      result.exit_code = child.exitCode ?? 0;
      done(child.signalCode);
    };
    child.once("close", settle);
    child.once("exit", () => {
      if (streams.every((stream) => stream?.readableEnded)) return;
      linger = setTimeout(() => {
        // If another step kept this process busy, the timer comes before output that is already in the pipe.
        isSilent = true;
        setImmediate(() => {
          if (!isSilent) return;
          for (const stream of streams) abandon(stream);
          settle();
        });
      }, LINGER_MS);
    });
  });
}

/** `end` hands over a last line that has no line break, and throws what `onLine` threw. */
export function readLines(
  stream: Readable,
  onLine: NonNullable<ProcessOptions["onLine"]>,
  stop: () => void,
): { end(): void } {
  let partial = "";
  let failure: { error: unknown } | undefined;
  let isStopped = false;
  const take = (line: string) => {
    try {
      isStopped ||= onLine(line) === "stop";
    } catch (error) {
      [failure, isStopped] = [{ error }, true];
    }
    if (isStopped) stop();
  };
  stream.on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? "";
    for (const line of lines) take(line);
  });
  return {
    end() {
      if (partial) take(partial);
      if (failure) throw failure.error;
    },
  };
}

/** Keeps draining, so that a server started with `&` neither blocks nor holds this process open. */
function abandon(stream: (Readable & { unref?(): void }) | null): void {
  stream?.removeAllListeners("data").resume().unref?.();
}

/** Linux's limit on `NAME=value`. */
const VARIABLE_KIB = 128;

export function startError(error: unknown, program: string, cwd: string, env: ProcessOptions["env"] = {}): StepError {
  if (!existsSync(cwd)) return argumentError(`The folder ${cwd} does not exist.`);
  if (codeOf(error) === "ENOENT") return argumentError(`${program} is not installed, or not on PATH.`);
  if (codeOf(error) === "E2BIG") {
    const name = Object.keys(env).find((key) => Buffer.byteLength(`${key}=${env[key]}`) >= VARIABLE_KIB * 1024);
    return argumentError(
      name
        ? `$${name} is too large: a variable holds ${VARIABLE_KIB} KiB. Pass less in it, or hand the value over in a file.`
        : `The arguments or the environment of ${program} are too large. Pass large values as \`stdin\`.`,
    );
  }
  return StepError.from(`Cannot start ${program}: ${messageOf(error)}`);
}
