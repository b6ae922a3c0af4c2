import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { suggest } from "../../diagnostics/define.js";
import { words } from "../../diagnostics/mentions.js";
import type { Expression } from "../../ir/expressions.js";
import type { Name, Source } from "../../ir/source.js";
import type { Loader } from "../loader.js";

export interface Skill {
  name: string;
  /** The whole file, front matter included. */
  file: Expression;
}

/** Reads `skills/<name>/SKILL.md` of the project that `workflow` is in. */
export function readSkill({ text: name, span }: Name, workflow: Source, loader: Loader): Skill | undefined {
  if (/[/\\]|\.\./.test(name))
    return void loader.diagnostics.add("invalid-value", span, {
      key: "skill",
      expected: "the name of a folder in `skills`",
      found: `\`${name}\``,
      help: "Write the name alone, without `/` or `..`.",
    });
  const folder = join(projectRoot(workflow, loader.exists), "skills");
  loader.diagnostics.mentions?.add({ text: name, span }, () => words(skillsIn(folder)));
  const path = join(folder, name, "SKILL.md");
  if (!loader.exists(path)) {
    const help = suggest(name, skillsIn(folder), "Add the file, or remove `skill`.");
    return void loader.diagnostics.add("unreadable-file", span, { path, cause: "there is no such skill", help });
  }
  const content = loader.text(path, span);
  if (content === undefined) return undefined;
  return { name, file: { kind: "file", path: { kind: "literal", value: path, span }, content, span } };
}

/** The parent of `workflows/`. A file that is elsewhere has its skills beside it. */
export function projectRoot({ path }: Pick<Source, "path">, exists: Loader["exists"] = existsSync): string {
  const folder = dirname(path);
  const depth = resolve(folder).split(sep).reverse().indexOf("workflows") + 1;
  const isOwnRoot = depth !== 1 && exists(join(folder, "skills"));
  return isOwnRoot ? folder : join(folder, "../".repeat(depth));
}

function skillsIn(folder: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder).filter((name) => existsSync(join(folder, name, "SKILL.md")));
}
