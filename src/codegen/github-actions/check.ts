// What a workflow may have, and a job on GitHub cannot.
import { isAbsolute, normalize } from "node:path";
import { listOf } from "../../diagnostics/define.js";
import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import type { Span } from "../../ir/source.js";
import type { Workflow } from "../../ir/workflow.js";
import type { Subject, TargetOptions } from "../target.js";
import { isPlain } from "./expressions.js";
import { type Field, fieldsOf, MOST_INPUTS } from "./form.js";
import { usesOf } from "./needs.js";
import { isSecretName } from "./secrets.js";

type Report = (span: Span, message: string, help: string) => void;

export function checkForActions(subject: Subject, diagnostics: Diagnostics, { schedule }: TargetOptions): void {
  const refuse: Report = (span, message, help) => diagnostics.add("not-on-actions", span, { message, help });
  const warn: Report = (span, message, help) => diagnostics.add("differs-on-actions", span, { message, help });
  const { start } = subject;
  const { secrets, agents } = usesOf(subject);
  const fields = fieldsOf(subject);
  checkFields(fields, start, refuse);

  const needed = fields.filter(({ isNeeded }) => isNeeded).map(({ input }) => input.name);
  if (schedule && needed.length > 0)
    refuse(start, `A scheduled run has no inputs, and this workflow needs ${listOf(needed)}.`, "Give each a default.");
  for (const name of secrets.filter((secret) => !isSecretName(secret))) {
    const help = "Rename it: letters, digits and `_`, not beginning with a digit or `GITHUB_`.";
    refuse(start, `GitHub cannot hold a secret named \`${name}\`.`, help);
  }
  for (const { program, span } of agents) {
    if (program === undefined || (program.includes("/") && isInRepository(program))) continue;
    const help = "Commit the program, and name it by its path in the repository. Or use a CLI's usual name.";
    refuse(span, `The job cannot install the agent's program \`${program}\`.`, help);
  }
  if ("workflow" in subject) checkFolders(subject.workflow, start, refuse, warn);
}

const isInRepository = (path: string) => !isAbsolute(path) && normalize(path).split("/")[0] !== "..";

function checkFields(fields: Field[], start: Span, refuse: Report): void {
  if (fields.length > MOST_INPUTS) {
    const message = `GitHub's form has room for ${MOST_INPUTS} inputs, and this workflow has ${fields.length}.`;
    refuse(start, message, "Gather some of them in one object.");
  }
  const owners = new Map<string, string>();
  for (const { input, variable } of fields) {
    const other = owners.get(variable);
    if (other !== undefined)
      refuse(start, `The inputs ${listOf([other, input.name])} would have one name on GitHub.`, "Rename one of them.");
    if (input.name.includes("=") || !isPlain(input.name))
      refuse(start, `The input \`${input.name}\` cannot be passed as a flag.`, "Name it with letters, digits and `_`.");
    owners.set(variable, input.name);
  }
}

function checkFolders(workflow: Workflow, start: Span, refuse: Report, warn: Report): void {
  const { artifacts, worktree } = workflow;
  // To the cache, a path is a glob.
  if (
    artifacts !== undefined &&
    !(isInRepository(artifacts) && isPlain(artifacts) && !/^[~!#]|[*?[\\]/.test(artifacts))
  ) {
    const help = "Use a plain path in the repository, and build from the repository's root.";
    refuse(start, `The job cannot save the steps' files in \`${artifacts}\`.`, help);
  }
  if (worktree) {
    const message = "Steps will work in the job's checkout, not in a worktree, which could not go on to the next job.";
    warn(start, message, "The checkout ends with the job, so push the work that is to be kept.");
  }
}
