// Tools for the folders in which steps leave files for one another.
import { cpSync, existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { frontmatterOf } from "../frontmatter.js";
import { parseJson } from "../parse-json.js";
import { readText } from "../read-text.js";
import type { Tool } from "../steps/tool.js";
import { field, text } from "../values.js";

/** Copies each folder of `from` into `into`, under its key. */
export const fileMerge: Tool<{ into: string; from: Record<string, string> }> = {
  name: "file.merge",
  effect: "local",
  run({ into, from }, { environment: { cwd } }) {
    for (const [name, source] of Object.entries(from)) {
      mkdirSync(resolve(cwd, into), { recursive: true });
      cpSync(resolve(cwd, source), resolve(cwd, into, name), { recursive: true, verbatimSymlinks: true });
    }
    return { path: into };
  },
};

/** Reads a frontmatter field from a Markdown file, or from the newest one in a folder that has it. */
export const fileField: Tool<{ path: string; field: string }> = {
  name: "file.field",
  effect: "none",
  run({ path, field: name }, { environment: { cwd } }) {
    const target = resolve(cwd, path);
    if (!existsSync(target)) throw new Error(`${path} does not exist, so it has no "${name}".`);
    const isFolder = statSync(target).isDirectory();
    for (const file of isFolder ? markdownByAge(target) : [target]) {
      const value = frontmatterOf(readText(file)).get(name);
      if (value) return { value };
    }
    const fallback = join(target, "condition.json");
    const value: unknown = isFolder && existsSync(fallback) ? field(parseJson(readText(fallback)), name) : undefined;
    if (value == null)
      throw new Error(`${isFolder ? `No file in ${path} has` : `${path} has no`} "${name}" in its frontmatter.`);
    return { value: text(value) };
  },
};

/** Newest first: a loop's rounds share a folder, and what an earlier one left must not speak for the last. */
function markdownByAge(folder: string): string[] {
  return readdirSync(folder)
    .sort()
    .flatMap((name) => {
      const file = join(folder, name);
      const stats = /\.md$/i.test(name) ? statSync(file, { throwIfNoEntry: false }) : undefined;
      return stats?.isFile() ? { file, writtenAt: stats.mtimeMs } : [];
    })
    .sort((a, b) => b.writtenAt - a.writtenAt)
    .map(({ file }) => file);
}
