// `folder("design")` spells the path of a step's folder, and `folder()` that of the step that it stands in.
import { suggest } from "../../diagnostics/define.js";
import type { Expression } from "../../ir/expressions.js";
import type { Span } from "../../ir/source.js";
import type { Declaration } from "./syntax/declarations.js";
import { Problem } from "./syntax/problem.js";

/** The folders by their steps' IDs. */
export type Folders = ReadonlyMap<string, string>;

export function declaredFolders(declarations: Declaration[]): Folders {
  return new Map(
    declarations.flatMap(({ name, pairs }) => {
      const node = pairs.find(({ key }) => key.text === "folder")?.value;
      return node?.kind === "scalar" ? [[name.text, node.text.value]] : [];
    }),
  );
}

export const isInArtifacts = (expression: Expression | string | undefined): boolean =>
  typeof expression === "object" && expression.kind === "run" && expression.property === "artifacts";

/** Throws a `Problem`. */
export function folderOf(folders: Folders, id: string | undefined, span: Span): string {
  const folder = id === undefined ? undefined : folders.get(id);
  if (folder !== undefined) return folder;
  const message =
    id === undefined ? "Outside a step, `folder` needs a step's ID." : `No step \`${id}\` has a \`folder\`.`;
  const help = suggest(id ?? "", folders.keys(), "Give the step one, as in `folder: plan`.");
  throw new Problem((diagnostics) => diagnostics.add("invalid-expression", span, { message, help }));
}
