// Checks on the files that a step was to leave behind.
import { existsSync, statSync } from "node:fs";
import { normalize, resolve } from "node:path";
import type { Check, Miss } from "../engine/action.js";
import { frontmatterOf } from "../frontmatter.js";
import { EncodingError, readText } from "../read-text.js";

function onPath(path: string, inspect: (file: string) => Miss): Check {
  return ({ place, attempt }) => {
    if (attempt.isSimulated) return undefined;
    const file = resolve(attempt.environment.cwd, place?.cwd ?? "", path);
    const miss = existsSync(file) ? inspect(file) : "does not exist";
    return miss && `${path} ${miss}`;
  };
}

function onFile(path: string, inspect: (file: string) => Miss): Check {
  return onPath(path, (file) => {
    try {
      return statSync(file).isDirectory() ? "is a folder, not a file" : inspect(file);
    } catch (error) {
      if (error instanceof EncodingError) return "is not UTF-8 text";
      throw error;
    }
  });
}

const emptiness = (file: string) => (statSync(file).size > 0 ? undefined : "is empty");

export const pathExists = (path: string): Check => onPath(path, () => undefined);

export const fileNotEmpty = (path: string): Check => onFile(path, emptiness);

export function containsSection(path: string, heading: string): Check {
  return onFile(path, (file) =>
    headingsOf(readText(file)).includes(heading) ? undefined : `has no heading "${heading}"`,
  );
}

export function frontmatterField(path: string, name: string, allowed: string[] = []): Check {
  return onFile(path, (file) => {
    const value = frontmatterOf(readText(file)).get(name);
    if (!value) return `has no "${name}" in its frontmatter`;
    return allowed.length === 0 || allowed.includes(value)
      ? undefined
      : `has "${name}: ${value}", which must be one of ${allowed.join(", ")}`;
  });
}

/** A document with headings that begin with each of `sections`, and with all of `fields` in its frontmatter. */
export function artifact(path: string, sections: string[], fields: string[]): Check {
  return onFile(path, (file) => {
    const content = readText(file);
    const [headings, frontmatter] = [headingsOf(content), frontmatterOf(content)];
    const lacks = (what: string, names: string[]) =>
      names.length > 0 ? `lacks the ${what} ${names.join(", ")}` : undefined;
    return (
      emptiness(file) ??
      lacks(
        "sections",
        sections.filter((section) => !headings.some((heading) => heading.startsWith(section))),
      ) ??
      lacks(
        "frontmatter fields",
        fields.filter((name) => !frontmatter.get(name)),
      )
    );
  });
}

function headingsOf(markdown: string): string[] {
  return Array.from(markdown.matchAll(/^#{1,6}[ \t]+(.*)$/gm), ([, heading = ""]) =>
    heading.replace(/[ \t]#+\s*$/, "").trim(),
  );
}

/** Looks at what the agent's attempt changed, not at the disk, so a file that was there before does not count. */
export function wrote(path: string): Check {
  return ({ artifacts, attempt }) =>
    attempt.isSimulated || artifacts?.includes(normalize(path)) ? undefined : `${path} was not written`;
}
