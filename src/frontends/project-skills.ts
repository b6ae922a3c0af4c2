// A project's skills: the workflows, of any format, in its skills folder.
import { statSync } from "node:fs";
import { relative } from "node:path";
import { Diagnostics } from "../diagnostics/diagnostics.js";
import type { Workflow } from "../ir/workflow.js";
import { findWorkflows } from "./discover.js";
import { Loader, type ReadFile } from "./loader.js";
import { isCodeFile } from "./read-any.js";
import { nameInPath, SKILLS_FOLDER } from "./usual-paths.js";

export interface Skill {
  /** No other skill has it. */
  name: string;
  path: string;
  /** Absent for one that is written as code, or cannot be read. It has not been checked. */
  workflow?: Workflow;
  /** Why it cannot be read. */
  problem?: string;
}

/** Each skill's file by its own name, or by its path where two files have one name. */
function skillFiles(): Map<string, string> {
  if (!statSync(SKILLS_FOLDER, { throwIfNoEntry: false })?.isDirectory()) return new Map();
  const paths = findWorkflows(SKILLS_FOLDER, new Diagnostics());
  const isShared = repeatedIn(paths.map(nameInPath));
  return new Map(
    paths.map((path) => [isShared(nameInPath(path)) ? relative(SKILLS_FOLDER, path) : nameInPath(path), path]),
  );
}

/** A skill goes by the `name` that it declares, unless that would also mean another. */
export function listSkills(readFile?: ReadFile): Skill[] {
  const files = skillFiles();
  const skills = Array.from(files, ([name, path]) => ({ name, path, ...read(path, readFile) }))
    // A file of blocks for others to import is no skill.
    .filter(({ workflow, problem }) => problem || workflow?.steps.length !== 0 || workflow.output);
  const isShared = repeatedIn(skills.map(({ workflow }) => workflow?.name));
  return skills.map((skill) => {
    const declared = skill.workflow?.name;
    return declared && !isShared(declared) && !files.has(declared) ? { ...skill, name: declared } : skill;
  });
}

/** Takes a file's name too, and then reads no skill's steps. */
export function findSkill(name: string): string | undefined {
  return skillFiles().get(name) ?? listSkills().find((skill) => skill.name === name)?.path;
}

function read(path: string, readFile?: ReadFile): Pick<Skill, "workflow" | "problem"> {
  if (isCodeFile(path)) return {};
  const diagnostics = new Diagnostics();
  const workflow = new Loader(diagnostics, readFile).workflow(path);
  return { workflow, problem: diagnostics.list().find(({ severity }) => severity === "error")?.message };
}

function repeatedIn<T>(items: T[]): (item: T) => boolean {
  const counts = new Map<T, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return (item) => (counts.get(item) ?? 0) > 1;
}
