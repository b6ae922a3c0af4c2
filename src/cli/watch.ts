import { relative, resolve } from "node:path";
import type { RunOptions } from "../../runtime-lib/api.js";
import { admitInputs } from "../../runtime-lib/engine/inputs.js";
import { Environment } from "../../runtime-lib/environment.js";
import { messageOf } from "../../runtime-lib/errors.js";
import { DEFAULT_RUNS_FOLDER } from "../../runtime-lib/journal/runs.js";
import { plural, printable } from "../../runtime-lib/progress/format.js";
import { parseArguments } from "../../runtime-lib/script/arguments.js";
import type { Meta } from "../../runtime-lib/workflow.js";
import type { CompileOptions } from "../pipeline/compile.js";
import { followLinks, isInside } from "../support/file-paths.js";
import { runtimeFlag, spawnWfc } from "../support/spawn-wfc.js";
import { UsageError } from "../support/usage-error.js";
import { watchFiles } from "../watch/files.js";
import { footprintOf } from "../watch/footprint.js";
import { Globs } from "../watch/globs.js";
import { readSchedule } from "../watch/schedule.js";
import { Watcher } from "../watch/watcher.js";
import { isRefusal, openWorkflow, showHelp } from "./open-workflow.js";
import { asksForHelp, EXIT, tell } from "./output.js";
import { abortOnSignals, exitCodeOfSignal } from "./signals.js";

const MOST_NAMED = 3;
/** A script's exit code while a gate has no answer. */
const EXIT_WAITING = 3;

export interface WatchOptions extends CompileOptions {
  cron?: string;
  timezone?: string;
  onChange?: string[];
  /** False for `--no-writes`. */
  writes?: string[] | false;
}

export async function watch(file: string, args: string[], options: WatchOptions): Promise<number> {
  const { cron, timezone, onChange, writes, runtime } = options;
  if (asksForHelp(args)) return showHelp("watch", file, { runtime });
  assertTriggers(options);
  const schedule = cron === undefined ? undefined : readSchedule(cron, timezone);
  if (typeof schedule === "string") throw new UsageError(printable(schedule));
  const opened = await openWorkflow(file, { runtime });
  if (!opened) return EXIT.failure;
  const { runsDir = DEFAULT_RUNS_FOLDER } = vetFlags(args, (await opened.controls.workflow()).meta);

  const stop = abortOnSignals();
  let exitCode = EXIT.success;
  const note = (text: string) => tell(printable(`[${localTime(new Date(), timezone)}] ${text}`));
  const nextRun = () => {
    const next = schedule?.nextRun();
    return next ? ` The next run is at ${localTime(next, timezone)}.` : "";
  };
  const declared = writes === undefined ? undefined : new Globs(writes || [], { dot: true });
  const watcher = new Watcher({
    run(changes) {
      note(changes.length > 0 ? `Running, for ${namesOf(changes)}.` : "Running, on schedule.");
      return spawnWfc(["run", file, ...runtimeFlag(runtime), ...args], "inherit", stop.signal).ended;
    },
    ended(code) {
      // While a gate asks, Ctrl-C is a key that only the run sees.
      if (code === exitCodeOfSignal("SIGINT")) stop.abort("SIGINT");
      if (!stop.signal.aborted) note(`${describeEnding(code)}${nextRun()}`);
      else if (code !== EXIT.success) exitCode ||= exitCodeOfSignal(stop.signal.reason);
    },
    notWrittenByRun(changes) {
      const { others, doubtful } = attribute(changes, file, runtime, declared);
      if (doubtful.length > 0)
        note(`Changed during the run, and so taken for its own: ${namesOf(doubtful)}. See --writes.`);
      return others;
    },
  });

  if (onChange) {
    const own = [".wfc", runsDir, ...valuesOf(args, "--telemetry-output")].map((path) => resolve(path));
    const count = await watchFiles(new Globs(onChange), own, {
      changed: (path) => watcher.changed(path),
      failed(error) {
        tell(`error: Changes can no longer be seen: ${messageOf(error)}`);
        exitCode = EXIT.failure;
        stop.abort();
      },
    });
    note(`Watching ${onChange.join(", ")} (${plural(count, "file")} now).${nextRun()}`);
  } else note(`Watching the clock.${nextRun()}`);
  schedule?.schedule(() =>
    watcher.isRunning ? note("Skipped a run on schedule: one is still going.") : watcher.tick(),
  );
  await watcher.loop(stop.signal);
  return exitCode;
}

function assertTriggers({ cron, timezone, onChange, writes }: WatchOptions): void {
  if (cron === undefined && !onChange)
    throw new UsageError('Say when to run: --cron "0 9 * * 1-5", --on-change "src/**/*.js", or both.');
  if (timezone !== undefined && cron === undefined) throw new UsageError("--timezone goes with --cron.");
  if (writes !== undefined && !onChange) throw new UsageError("--writes goes with --on-change.");
  if (onChange?.every((glob) => glob.startsWith("!")) || onChange?.some((glob) => /^!?$/.test(glob)))
    throw new UsageError('--on-change takes a pattern of files to watch, such as "src/**/*.js".');
}

/** What would refuse every run is said now, and not when the first one is due. */
function vetFlags(args: string[], meta: Meta): RunOptions {
  if (args.some((arg) => /(^|=)@-$/.test(arg))) throw new UsageError("Only one run could read stdin. Use @FILE.");
  try {
    const { inputs, options } = parseArguments(args, meta);
    if (options.runId !== undefined || options.resume !== undefined)
      throw new UsageError("A watch starts a new run each time, so it takes neither --run-id nor --resume.");
    admitInputs(meta, inputs);
    new Environment(meta, options.env).assertSufficient();
    return options;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const isStray = error.message.startsWith("Unexpected argument");
    throw new UsageError(`${error.message}${isStray ? " Put a pattern in quotes, or the shell expands it." : ""}`);
  }
}

/** Sorts out the changes during a run that are surely somebody else's, and those that may be. */
function attribute(changes: string[], file: string, runtime: string | undefined, declared: Globs | undefined) {
  const { paths, isOpen } = footprintOf(file);
  const unexplained = changes.filter((change) => {
    const real = followLinks(change);
    return !paths.some((path) => isInside(real, path));
  });
  if (declared) return { others: unexplained.filter((change) => !declared.matches(change)), doubtful: [] };
  return isOpen || runtime ? { others: [], doubtful: unexplained } : { others: unexplained, doubtful: [] };
}

function valuesOf(args: string[], flag: string): string[] {
  return args.flatMap((arg, index) =>
    args[index - 1] === flag ? arg : arg.startsWith(`${flag}=`) ? arg.slice(flag.length + 1) : [],
  );
}

function describeEnding(code: number | null): string {
  if (code === EXIT.success) return "The run has succeeded.";
  return code === EXIT_WAITING
    ? "The run waits for an answer."
    : `The run has failed (${code === null ? "killed" : `exit code ${code}`}).`;
}

function namesOf(paths: string[]): string {
  const names = paths.slice(0, MOST_NAMED).map((path) => relative("", path));
  return names.join(", ") + (paths.length > names.length ? ` and ${paths.length - names.length} more` : "");
}

/** Sweden writes dates as ISO 8601 does. */
const localTime = (date: Date, timeZone: string | undefined) => date.toLocaleString("sv", { timeZone });
