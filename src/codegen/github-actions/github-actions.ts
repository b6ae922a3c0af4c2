import { basename, dirname, join, parse, resolve } from "node:path";
import { script } from "../script/target.js";
import type { Subject, Target } from "../target.js";
import { checkForActions } from "./check.js";
import { refusePermission } from "./permissions.js";
import { refuseSchedule } from "./schedule.js";
import { isOwnSecretName, isSecretName } from "./secrets.js";
import { FOLDER, workflowFile } from "./workflow-file.js";

/** The stem goes into shell code, cache keys and the concurrency group as it is. */
const FILE_NAME = /^\w[\w.-]*\.ya?ml$/;

export const githubActions: Target = {
  options: ["schedule", "secret", "permission", "encrypt"],

  // Accents go. Other letters stay, and are refused: as "_", they would give two workflows one file.
  defaultOutput(stem) {
    const plain = stem.normalize("NFD").replace(/(?<=[a-z])\p{M}+/giu, "");
    return `${FOLDER}/${plain.normalize().replace(/^[.-]|[^\p{L}\p{M}\p{N}_.-]/gu, "_")}.yml`;
  },

  refuse(out, { schedule = [], secret = [], permission = [], encrypt }) {
    if (!dirname(resolve(out)).endsWith(`/${FOLDER}`) || !FILE_NAME.test(basename(out)))
      return `The output must be ${FOLDER}/NAME.yml, with ASCII letters, digits, "_", "-" and "." in NAME, but is ${out}. Name another with -o.`;
    const unfit =
      secret.find((name) => !isSecretName(name)) ??
      (typeof encrypt !== "string" || isOwnSecretName(encrypt) ? undefined : encrypt);
    if (unfit !== undefined) return `GitHub cannot hold a secret named ${unfit}.`;
    return [...schedule.map(refuseSchedule), ...permission.map(refusePermission)].find(Boolean);
  },

  check: (subject, diagnostics, _, options) => checkForActions(subject, diagnostics, options),

  async files(subject, out, options) {
    const { dir, name: stem, base: file } = parse(out);
    return [
      ...(await script.files(inCheckout(subject), join(dir, `${stem}.mjs`), options)),
      { path: out, text: workflowFile(subject, { stem, file }, options) },
    ];
  },
};

/** A job's checkout is the run's own already, and what agents change in it is carried to the next job. */
function inCheckout(subject: Subject): Subject {
  if ("authored" in subject) return subject;
  const workflow = { ...subject.workflow, worktree: undefined };
  const analyses = new Map(
    Array.from(subject.analyses, ([key, value]) => [key === subject.workflow ? workflow : key, value]),
  );
  return { ...subject, workflow, analyses };
}
