// Where a project keeps its workflows, in each format.
import { join } from "node:path";
import type { FormatName } from "./writers.js";

export const SKILLS_FOLDER = join(".runeflow", "skills");

interface UsualPath {
  /** Where a new workflow of this name belongs. */
  pathFor(name: string): string;
  /** The file names that point to this format and to no other. */
  ownNames: RegExp;
}

export const USUAL_PATHS: Record<FormatName, UsualPath> = {
  runeflow: { pathFor: (name) => join(SKILLS_FOLDER, `${name}.md`), ownNames: /\.(md|markdown)$/i },
  flowai: { pathFor: (name) => join(".flowai-workflow", name, "workflow.yaml"), ownNames: /(?<!\.flow)\.ya?ml$/i },
  runner: { pathFor: (name) => join("workflows", `${name}.json`), ownNames: /(?<!\.flow)\.json$/i },
  relayflows: { pathFor: (name) => `${name}.flow.yaml`, ownNames: /\.flow\.(ya?ml|json)$/i },
};

/** What a workflow's path says that it is called. Where a format fixes the file's name, that is its folder's. */
export function nameInPath(path: string): string {
  const bare = path.replace(/(?<=[^./])\/(workflow\.ya?ml|SKILL\.md)$|(\.runeflow|\.flow)?\.\w+$/i, "");
  return bare.slice(bare.lastIndexOf("/") + 1);
}
