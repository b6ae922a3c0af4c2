/** The script's own flags. An input with one of these names is given through `--input`. */
export const FLAGS = {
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
  quiet: { help: "Show no progress." },
  verbose: { help: "Show every item of a fan-out, and what commands write to stderr." },
  help: { help: "Show this text." },
} satisfies Record<string, { value?: string; help: string }>;

/** Kept free, so that no input loses its flag when these come to mean something. */
const RESERVED = ["dry-run", "telemetry", "telemetry-output"];

/** The flag of an input: `base_branch` is `--base-branch`. */
export function flagOf(input: string): string | undefined {
  const flag = input.replaceAll("_", "-");
  return Object.hasOwn(FLAGS, flag) || RESERVED.includes(flag) || !/^[\p{L}\p{N}][^\s=]*$/u.test(flag)
    ? undefined
    : flag;
}
