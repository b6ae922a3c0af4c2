import { stringify } from "yaml";
import type { Subject, TargetOptions } from "../target.js";
import { AGENT_SETUPS } from "./agents.js";
import { expression, plain } from "./expressions.js";
import { CONTROLS, type Field, fieldsOf } from "./form.js";
import { type Uses, usesGit, usesOf } from "./needs.js";
import { permissionsFor } from "./permissions.js";
import { adviceStep, runStep } from "./run-step.js";
import { RUN_ID, savedRun } from "./saved-run.js";
import { secretVariables, TOKEN } from "./secrets.js";

/** The only folder in which GitHub looks for workflows. It passes over the script there. */
export const FOLDER = ".github/workflows";

const [BOT, BOT_EMAIL] = ["github-actions[bot]", "41898282+github-actions[bot]@users.noreply.github.com"];
const GIT_IDENTITY = {
  GIT_AUTHOR_NAME: BOT,
  GIT_AUTHOR_EMAIL: BOT_EMAIL,
  GIT_COMMITTER_NAME: BOT,
  GIT_COMMITTER_EMAIL: BOT_EMAIL,
};

export interface Names {
  stem: string;
  /** With its extension. */
  file: string;
}

export function workflowFile(subject: Subject, { stem, file }: Names, options: TargetOptions): string {
  const { schedule, secret = [], permission = [] } = options;
  const workflow = "workflow" in subject ? subject.workflow : undefined;
  const [fields, uses] = [fieldsOf(subject), usesOf(subject)];
  const permissions = permissionsFor(uses, permission);
  const pushes = permissions.contents === "write";
  const saved = savedRun(stem, workflow?.artifacts, options.encrypt);
  const steps = [
    {
      uses: "actions/checkout@v6",
      with: {
        "fetch-depth": usesGit(uses) ? 0 : undefined,
        token: pushes ? expression(TOKEN) : undefined,
        "persist-credentials": pushes || fetches(uses),
      },
    },
    ...saved.restore,
    { uses: "actions/setup-node@v6", with: { "node-version": 22, "package-manager-cache": false } },
    ...installSteps(uses, fields),
    ...saved.claim,
    runStep(`${FOLDER}/${stem}.mjs`, fields, { ...secretVariables(uses, secret), ...(usesGit(uses) && GIT_IDENTITY) }),
    ...saved.save,
    adviceStep(file),
  ];
  const document = {
    name: plain(workflow?.name ?? stem),
    on: {
      workflow_dispatch: {
        inputs: { ...Object.fromEntries(fields.map(({ name, declaration }) => [name, declaration])), ...CONTROLS },
      },
      schedule: schedule?.map((cron) => ({ cron })),
    },
    permissions,
    // The journal's lock does not reach from one runner to another.
    concurrency: { group: `wfc:${stem}:${expression(RUN_ID)}`, "cancel-in-progress": false },
    defaults: { run: { shell: "bash" } },
    jobs: { run: { "runs-on": "ubuntu-latest", steps } },
  };
  return `# Built by wfc, with ${stem}.mjs. Edit the source and build again: changes made here are lost.\n${stringify(document, { lineWidth: 0, aliasDuplicateObjects: false })}`;
}

/** Otherwise the token stays out of git's reach, and so out of every step's. */
const fetches = ({ commands }: Uses) => commands.some((command) => /\bgit +(fetch|pull|ls-remote)\b/.test(command));

/** A CLI that a step names a program for is the author's to provide. */
function installSteps({ agents }: Uses, fields: Field[]) {
  return [...AGENT_SETUPS].flatMap(([name, { install }]) => {
    const users = agents.filter(({ cli, program }) => cli === name && program === undefined);
    const choices = [...new Set(users.map(({ chosenBy }) => fields.find(({ input }) => input.name === chosenBy)))];
    const conditions = choices.flatMap((field) => (field ? isChosen(field, name) : []));
    // What a run that is continued has chosen, only its journal knows.
    const condition = conditions.length < choices.length ? undefined : ["inputs.run_id", ...conditions].join(" || ");
    return users.length > 0 ? { name: `Install ${name}`, if: condition, run: install } : [];
  });
}

/** A scheduled run has no inputs, and takes the default. */
const isChosen = ({ name, input }: Field, cli: string) =>
  `inputs.${name} == '${cli}'${input.default === cli ? ` || !inputs.${name}` : ""}`;
