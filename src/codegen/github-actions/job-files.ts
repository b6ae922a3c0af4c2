import { DEFAULT_RUNS_FOLDER } from "../../../runtime-lib/journal/runs.js";

/** Where a job keeps files of its own. No run's ID begins with a dot. */
export const JOB_FILES = `${DEFAULT_RUNS_FOLDER}/.jobs`;

/** A step's `git add -A` must not commit them. */
export const MAKE_JOB_FILES = `mkdir -p ${JOB_FILES}\necho '*' > ${JOB_FILES}/.gitignore\n`;
