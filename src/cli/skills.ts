import { printable } from "../../runtime-lib/progress/format.js";
import { shellQuote } from "../../runtime-lib/shell-quote.js";
import { suggest } from "../diagnostics/define.js";
import { findSkill, listSkills, type Skill } from "../frontends/project-skills.js";
import { SKILLS_FOLDER } from "../frontends/usual-paths.js";
import { alignColumns } from "../support/columns.js";
import { UsageError } from "../support/usage-error.js";
import { EXIT, print, tell } from "./output.js";
import { type RunCommandOptions, run } from "./run.js";

const NO_SKILLS = `There are no skills in ${SKILLS_FOLDER}. \`wfc init\` writes one.`;

export function listProjectSkills({ json }: { json?: boolean }): number {
  const skills = listSkills();
  if (json) print(JSON.stringify(skills.map(asJson), null, 2));
  else if (skills.length === 0) tell(NO_SKILLS);
  else print(printable(alignColumns([["SKILL", "INPUTS", "DESCRIPTION"], ...skills.map(asRow)]).join("\n")));
  return EXIT.success;
}

export function runSkill(name: string, args: string[], options: RunCommandOptions): Promise<number> {
  const path = findSkill(name);
  if (path) return run(path, args, options);
  const names = listSkills().map((skill) => skill.name);
  throw new UsageError(printable(`There is no skill ${name}. ${suggest(name, names, NO_SKILLS)}`));
}

function asJson({ name, path, workflow, problem }: Skill) {
  return { name, file: path, description: workflow?.description, inputs: workflow?.inputs.json, problem };
}

function asRow({ name, path, workflow, problem }: Skill): string[] {
  const { properties = {}, required = [] } = workflow?.inputs.json ?? {};
  const inputs = Object.keys(properties).map((input) => (required.includes(input) ? input : `${input}?`));
  const about = problem ? `Has errors. Run: wfc check ${shellQuote(path)}` : (workflow?.description ?? "");
  return [name, inputs.join(" "), about].map((cell) => cell.replace(/\s+/g, " "));
}
