// The steps that carry a run from one job to the next.
//
// They use the cache, because a re-run cannot count on the artifacts of the attempt before it. An entry cannot be
// changed, and a prefix finds the newest. A job that continues a run first saves it as `begun`, and at its end as
// `ended`. So if the newest entry is `begun`, a job was lost, and the journal does not know of all that has happened.
import { DEFAULT_RUNS_FOLDER } from "../../../runtime-lib/journal/runs.js";
import { ARCHIVE, protectionOf } from "./encryption.js";
import { expression } from "./expressions.js";
import { MAKE_JOB_FILES } from "./job-files.js";
import { noteLeftBehind, WARN_OF_LEFT_BEHIND } from "./left-behind.js";

export const RUN_ID = "inputs.run_id || github.run_id";
const CONTINUES = "inputs.run_id || github.run_attempt != '1'";

const CHECK = `
if [ -n "$CONTINUES" ] && [ -z "$RESTORED" ]; then
  echo "::error title=No saved run::This branch has no saved run with that ID, so nothing is known of what it has done. GitHub keeps one for 7 days. To begin again, dispatch without a run_id."
  exit 1
elif [[ "$RESTORED" == *:begun && "$FORCE" != true ]]; then
  echo "::error title=A job was lost::The job in $RESTORED took up this run and never saved it, so its steps would run again. See what it did, then dispatch with the run_id and force."
  exit 1
fi
`.trimStart();

/**
 * `artifacts` is the folder in which each run has one for its steps' files, and `secret` holds the key to
 * encrypt with.
 */
export function savedRun(stem: string, artifacts: string | undefined, secret: string | false | undefined) {
  const folders = [DEFAULT_RUNS_FOLDER, ...(artifacts === undefined ? [] : [`${artifacts}/${expression(RUN_ID)}`])];
  const path = secret ? ARCHIVE : folders.join("\n");
  const { env, check, seal } = protectionOf(secret, folders);
  // A branch can read the default branch's entries, but not add to them, so a run stays on one. No ref has a colon.
  const prefix = `wfc:${stem}:${expression("github.ref")}:${expression(RUN_ID)}:`;
  const keyFor = (state: string) =>
    `${prefix}${expression("github.run_id")}.${expression("github.run_attempt")}:${state}`;
  // A save that fails only warns, so the entry is looked up.
  const save = (name: string, state: string, condition: string) => [
    { name, if: condition, uses: "actions/cache/save@v5", with: { path, key: keyFor(state) } },
    {
      name: `${name} (confirm)`,
      if: condition,
      uses: "actions/cache/restore@v5",
      with: { path, key: keyFor(state), "lookup-only": true, "fail-on-cache-miss": true },
    },
  ];
  return {
    restore: [
      {
        name: "Restore the run",
        id: "restore",
        if: CONTINUES,
        uses: "actions/cache/restore@v5",
        with: { path, key: keyFor("ended"), "restore-keys": prefix },
      },
      {
        name: "Check that no step will repeat",
        id: "check",
        env: {
          CONTINUES: expression(`(${CONTINUES}) && 'yes' || ''`),
          RESTORED: expression("steps.restore.outputs.cache-matched-key"),
          FORCE: expression("inputs.force && github.run_attempt == '1'"),
          ...env,
        },
        run: MAKE_JOB_FILES + CHECK + check + WARN_OF_LEFT_BEHIND,
      },
    ],
    claim: save("Claim the run", "begun", CONTINUES),
    save: [
      noteLeftBehind(folders),
      ...(seal ? [seal] : []),
      ...save("Save the run", "ended", `always() && steps.${seal ? "encrypt" : "check"}.outcome == 'success'`),
    ],
  };
}
