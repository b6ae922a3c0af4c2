import { realpathSync } from "node:fs";
import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import type { RunOptions, RunResult } from "../api.js";
import { execute } from "../engine/execute.js";
import type { Host } from "../engine/host.js";
import type { Audience, OpenRun } from "../engine/session.js";
import { messageOf, Refusal } from "../errors.js";
import { annotate, group, guardLog } from "../github-actions/log.js";
import { printable } from "../progress/format.js";
import { LiveDisplay } from "../progress/live.js";
import { paintFor } from "../progress/paint.js";
import { shellQuote } from "../shell-quote.js";
import type { Workflow } from "../workflow.js";
import { type Invocation, parseArguments } from "./arguments.js";
import { askOnTerminal } from "./ask.js";
import { helpText } from "./help.js";
import { isOnActions, publish } from "./publish.js";
import { explainEnding } from "./report.js";
import { flushLog, isTerminal, logLine, STDERR, STDIN, STDOUT, writeLine } from "./streams.js";

const EXIT = { success: 0, failed: 1, refused: 2, waiting: 3 };
const SIGNAL_EXIT = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

type Loadable<Inputs, Outputs> = Workflow<Inputs, Outputs> | Promise<Workflow<Inputs, Outputs>>;

export interface Launch {
  args: string[];
  /** What the user typed before `args`. */
  command: string;
  host?: Host;
  /** Has the run made elsewhere. */
  engine?: typeof execute;
  /** Sees how the run has ended. An exit code from it takes the place of the usual report. */
  conclude?(result: RunResult<unknown>, options: RunOptions): number | undefined;
}

/** Runs the workflow as a command, if the module at `url` is the one that Node was started with. */
export function startIfMain<Inputs, Outputs>(workflow: Workflow<Inputs, Outputs>, url: string): void {
  if (isMain(url)) start(workflow);
}

export const isMain = (url: string): boolean => isSameFile(process.argv[1] ?? "", fileURLToPath(url));

/** Runs the workflow as a command, and ends the process. */
export function start<Inputs, Outputs>(workflow: Loadable<Inputs, Outputs>, launch?: Partial<Launch>): void {
  const script = process.argv[1] ?? "";
  const shortPath = relative("", script);
  const command = `node ${shellQuote(shortPath.startsWith("../..") ? script : shortPath)}`;
  main(workflow, { args: process.argv.slice(2), command, ...launch }).then((code) => process.exit(code));
}

function isSameFile(a: string, b: string): boolean {
  try {
    return a === b || realpathSync.native(a) === realpathSync.native(b);
  } catch {
    return false; // Under `node -e`, argv[1] is any argument.
  }
}

/** Gives the exit code. */
export async function main<Inputs, Outputs>(workflow: Loadable<Inputs, Outputs>, launch: Launch): Promise<number> {
  if (isOnActions()) guardLog();
  try {
    return await runCommandLine(await workflow, launch);
  } catch (error) {
    writeLine(STDERR, printable(messageOf(error)));
    if (isOnActions()) annotate("error", "The run cannot go on", messageOf(error));
    return error instanceof Refusal ? EXIT.refused : EXIT.failed;
  } finally {
    flushLog();
  }
}

async function runCommandLine<Inputs, Outputs>(
  workflow: Workflow<Inputs, Outputs>,
  { args, command, host, conclude, engine = execute }: Launch,
): Promise<number> {
  const invocation = parseArguments(args, workflow.meta);
  const { inputs, options, json } = invocation;
  if (invocation.show) {
    const { meta } = workflow;
    const texts = {
      help: helpText(meta, command),
      version: `${meta.name}, built by wfc ${meta.compiler}`,
      "dry-run": meta.plan ?? "",
    };
    writeLine(STDOUT, printable(texts[invocation.show]));
    return EXIT.success;
  }

  const controller = new AbortController();
  let stoppedWith = SIGNAL_EXIT.SIGINT;
  for (const [signal, code] of Object.entries(SIGNAL_EXIT)) {
    process.on(signal, () => {
      if (!controller.signal.aborted) stoppedWith = code;
      controller.abort();
    });
  }
  const runsDir = options.runsDir === undefined ? "" : ` --runs-dir ${shellQuote(options.runsDir)}`;
  let run: OpenRun | undefined;
  const opened = (open: OpenRun) => {
    run = open;
  };
  const result = await engine(
    workflow,
    inputs,
    { ...options, signal: controller.signal },
    { ...audienceFor(invocation), host, command: command + runsDir, opened },
  );
  // `conclude` is code of another bundle, which does not know of the lines that wait here.
  flushLog();
  const verdict = conclude?.(result, options);
  if (verdict !== undefined) return verdict;

  if (json || result.status === "success") writeLine(STDOUT, JSON.stringify(json ? result : result.outputs, null, 2));
  if (result.status !== "success") {
    writeLine(STDERR, explainEnding(result, `${command}${runsDir} --resume ${shellQuote(result.run_id)}`));
  }
  if (run) await publish(workflow.meta, result, run, invocation);
  return result.status === "canceled" ? stoppedWith : exitCodeOf(result);
}

function exitCodeOf({ status, error }: RunResult<unknown>): number {
  if (status === "success") return EXIT.success;
  return status === "halted_on_input" ? EXIT.waiting : (error?.exit_code ?? EXIT.failed);
}

function audienceFor({ quiet, verbosity }: Invocation): Audience {
  const onTerminal = isTerminal(STDERR);
  // When the terminal is closed, the run still has to end its commands.
  if (onTerminal) process.stderr.on("error", () => {});
  const canAsk = onTerminal && isTerminal(STDIN);
  const asker = canAsk ? askOnTerminal : undefined;
  if (quiet) return { asker };
  if (onTerminal && process.env.TERM !== "dumb") {
    return { asker, verbosity, display: new LiveDisplay(process.stderr) };
  }
  return {
    asker,
    verbosity,
    display: { paint: paintFor(false), print: logLine, group: isOnActions() ? group : undefined },
  };
}
