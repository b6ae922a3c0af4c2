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

/** Reads a frontmatter field from a Markdown file, or from the first one in a folder that has it. */
export const fileField: Tool<{ path: string; field: string }> = {
  name: "file.field",
  effect: "none",
  run({ path, field: name }, { environment: { cwd } }) {
    const target = resolve(cwd, path);
    const isFolder = statSync(target).isDirectory();
    const files = isFolder
      ? readdirSync(target)
          .filter((file) => file.endsWith(".md"))
          .sort()
          .map((file) => join(target, file))
      : [target];
    for (const file of files) {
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
