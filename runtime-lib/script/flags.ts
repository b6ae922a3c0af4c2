import type { Meta } from "../workflow.js";

interface Flag {
  value?: string;
  /** A flag without it is not listed. */
  help?: string;
}

/** The script's own flags. An input with one of these names is given through `--input`, or as `--input.NAME`. */
const FLAGS = {
  input: { value: "JSON|@FILE|@-", help: "All inputs at once. An input's own flag wins." },
  json: { help: "Print { run_id, status, outputs, error, waiting } instead of the outputs." },
  "run-id": { value: "ID", help: "Start the run ID, or continue it if it exists." },
  resume: { value: "[ID]", help: "Continue the run ID, or the latest run." },
  answer: { value: "PATH=VALUE", help: "Answer a gate, or decide about an interrupted step. Repeatable." },
  prompt: { value: "JSON", help: "Answers, as an object by path." },
  rerun: { value: "PATH", help: "Run a finished step again. Repeatable." },
  keep: { value: "PATH", help: "Keep a finished step's result although the step has changed. Repeatable." },
  "reuse-from": { value: "ID", help: "Take the results of unchanged steps from an earlier run." },
  budget: { value: "USD", help: "Start nothing more once the run has spent more than this." },
  "runs-dir": { value: "DIR", help: "Where runs are kept. Default: .wfc/runs" },
  "dry-run": { help: "Show the steps in their order, and run nothing." },
  quiet: { help: "Show no progress." },
  verbose: { help: "Show every item of a fan-out, what commands write to stderr, and what agents do." },
  telemetry: { help: "Print the run's spans to stderr, as OTLP JSON." },
  "telemetry-output": { value: "FILE", help: "Append them to FILE instead." },
  help: { help: "Show this text." },
} satisfies Record<string, Flag>;

/** These give way to an input of the same name. */
const YIELDING_FLAGS = {
  env: { value: "NAME=VALUE", help: "Set a variable for the whole run. Repeatable." },
  skip: { value: "ID,…", help: "Pass over these steps." },
  only: { value: "ID,…", help: "Pass over all steps but these." },
  "semi-verbose": { help: "Show what agents say." },
  version: {},
  "skip-update-check": {},
  "local-agent": {},
  force: {},
} satisfies Record<string, Flag>;

export type FlagName = keyof typeof FLAGS | keyof typeof YIELDING_FLAGS;

export const SHORT_FLAGS: Record<string, FlagName> = {
  "-h": "help",
  "-q": "quiet",
  "-v": "verbose",
  "-s": "semi-verbose",
  "-V": "version",
};

/** The flag of an input: `base_branch` is `--base-branch`. */
export function flagOf(input: string, { promptIsInput }: Pick<Meta, "promptIsInput">): string | undefined {
  const flag = input.replaceAll("_", "-");
  const isTaken = Object.hasOwn(FLAGS, flag) && !(promptIsInput && flag === "prompt");
  return isTaken || !/^[A-Za-z\d\xaa-\uffff][^\s=]*$/.test(flag) ? undefined : flag;
}

/** The flag of an input that cannot have a plain one. */
export const longFlagOf = (input: string): string => `input.${input.replaceAll("_", "-")}`;

/** The flags that mean something for this workflow, and that no input has. */
export function flagsOf(meta: Meta): Map<string, Flag> {
  const flags = new Map<string, Flag>(Object.entries({ ...FLAGS, ...YIELDING_FLAGS }));
  if (!meta.variables) flags.delete("env");
  if (!meta.skippable) for (const name of ["skip", "only"]) flags.delete(name);
  for (const { name } of meta.inputs) flags.delete(flagOf(name, meta) ?? "");
  return flags;
}
