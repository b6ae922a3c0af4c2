// The step that starts the script. What a person typed reaches it in variables, and is never part of the shell code.
import { DEFAULT_RUNS_FOLDER } from "../../../runtime-lib/journal/runs.js";
import { shellQuote } from "../../../runtime-lib/shell-quote.js";
import { expression } from "./expressions.js";
import { type Field, NOT_SET } from "./form.js";

/** A job has 360 minutes, of which the saving needs some. */
const TIMEOUT_MINUTES = 345;

export function runStep(script: string, fields: Field[], variables: Record<string, string>) {
  const lines = [
    "# A re-run must not give an order again: the journal has the answers, and a step that was to repeat has done so.",
    'if [ "$GITHUB_RUN_ATTEMPT" != 1 ]; then',
    "  WFC_ANSWER=",
    `  WFC_FLAGS=$(sed -E 's/--(rerun|answer)[= ]+[^ ]+//g' <<< "$WFC_FLAGS")`,
    "fi",
    'read -ra args <<< "$WFC_FLAGS"',
    'if [ -n "$WFC_RESUME" ]; then',
    '  args+=("--resume=$WFC_RESUME")',
    "else",
    '  args+=("--run-id=$GITHUB_RUN_ID")',
    ...fields.map((field) => `  ${passInput(field)}`),
    "fi",
    "while IFS= read -r answer; do",
    '  [ -z "$answer" ] || args+=("--answer=$answer")',
    'done <<< "$WFC_ANSWER"',
    "# With exec, the signal of a cancelled job reaches the script.",
    `exec node ${script} "\${args[@]}" --runs-dir ${DEFAULT_RUNS_FOLDER}`,
  ];
  return {
    name: "Run",
    id: "run",
    "timeout-minutes": TIMEOUT_MINUTES,
    env: {
      ...variables,
      ...Object.fromEntries(fields.map(({ variable, name }) => [variable, expression(`inputs.${name}`)])),
      WFC_RESUME: expression("inputs.run_id"),
      WFC_ANSWER: expression("inputs.answer"),
      WFC_FLAGS: expression("inputs.flags"),
    },
    run: `${lines.join("\n")}\n`,
  };
}

function passInput({ variable, flag, declaration }: Field): string {
  const isUnset = `[ -z "$${variable}" ]${declaration.default === NOT_SET ? ` || [ "$${variable}" = "${NOT_SET}" ]` : ""}`;
  return `${isUnset} || args+=(${shellQuote(`--${flag}=`)}"$${variable}")`;
}

/** The script knows only its own command line. */
export function adviceStep(file: string) {
  const command = `gh workflow run ${file} --ref %q -f run_id=%q -f answer=PATH=VALUE`;
  return {
    name: "Say how to answer",
    if: "always() && steps.run.outputs.status == 'halted_on_input'",
    env: { RUN_ID: expression("steps.run.outputs.run_id") },
    run: `printf 'To answer, dispatch this workflow again:\\n\\n    ${command}\\n' \\\n  "$GITHUB_REF_NAME" "$RUN_ID" | tee -a "$GITHUB_STEP_SUMMARY"\n`,
  };
}
