// What commands did to a job's checkout ends with it. The job that continues the run says so.
import { JOB_FILES } from "./job-files.js";

const LIST = `${JOB_FILES}/left-behind`;
const MOST_SHOWN = 50;

/** `saved` are the folders that do go on to the next job. */
export const noteLeftBehind = (saved: string[]) => ({
  name: "Note what stays in this checkout",
  if: "always() && steps.check.outcome == 'success' && steps.run.outputs.status != 'success'",
  env: { SAVED: saved.map((folder) => `:!${folder}`).join("\n") },
  run: `mapfile -t saved <<< "$SAVED"
{
  git status --porcelain --ignored -- "\${saved[@]}" | cut -c4-
  git log --format='commit %h' HEAD --not --remotes --tags
} >> ${LIST} || true
`,
});

/** A file's name must not be taken for a workflow command. */
export const WARN_OF_LEFT_BEHIND = `if [ -s ${LIST} ]; then
  echo "::warning title=A fresh checkout::Earlier jobs of this run changed their checkouts, as this step's log lists. What a command wrote does not come back, unless its step has rerun: always."
  sort -u ${LIST} | sed -n '1,${MOST_SHOWN} { s/##\\[/## [/g; s/^/- /p; }'
fi
`;
