// What a client names has to be inside the project, which is the current folder, wherever links lead.
import { statSync } from "node:fs";
import { relative } from "node:path";
import { Diagnostics } from "../diagnostics/diagnostics.js";
import { Loader, type ReadFile } from "../frontends/loader.js";
import { isCodeFile } from "../frontends/read-any.js";
import { readSource, workflowOfFolder } from "../frontends/sources.js";
import { startOf } from "../ir/source.js";
import { checkFile } from "../pipeline/compile.js";
import { followLinks, isInside } from "../support/file-paths.js";

const isInProject = (path: string) => isInside(followLinks(path), ".");

const outside = (what: string) => new Error(`${what} is outside the project, ${process.cwd()}.`);

export const readInProject: ReadFile = (path, diagnostics, namedAt = startOf({ path, text: "" })) => {
  if (isInProject(path)) return readSource(path, diagnostics, namedAt);
  const help = "Move it into the project.";
  return void diagnostics.add("unreadable-file", namedAt, { path, cause: "it is outside the project", help });
};

/** The path from the project's root, in a form that cannot be taken for a flag. */
export function pathInProject(given: string): string {
  const path = (relative("", given) || ".").replace(/^-/, "./-");
  if (isInProject(path)) return path;
  throw outside(given);
}

/** The workflow's file, if it and all that it includes are in the project. Nothing of the workflow is run to tell. */
export async function workflowInProject(given: string): Promise<string> {
  const named = pathInProject(given);
  const path = workflowOfFolder(named) ?? named;
  if (statSync(path, { throwIfNoEntry: false })?.isFile() === false)
    throw new Error(`${given} is not a workflow's file.`);
  const stranger = (await filesOf(path)).find((file) => !isInProject(file));
  if (stranger !== undefined) throw outside(`${given} needs ${stranger}, which`);
  return path;
}

async function filesOf(path: string): Promise<string[]> {
  if (isCodeFile(path)) {
    const { consulted, sources } = await checkFile(path, { readFile: readInProject });
    // A monorepo keeps its packages above its projects.
    return [...consulted.read, ...[...sources].filter((file) => !file.includes("/node_modules/"))];
  }
  const loader = new Loader(new Diagnostics(), readInProject);
  loader.workflow(path);
  return [...loader.consulted.read];
}
