// Changes to the text of a Markdown workflow that leave its steps alone.
import { basename } from "node:path";
import { type Document, isMap, parseDocument } from "yaml";
import type { Situation } from "./choose.js";
import { unusedName } from "./destination.js";

const FRONTMATTER = /^---\n([\s\S]*?\n)---\n/;
/** In a template: between the title and the one fence. */
const GUIDANCE = /(?<=^# .*\n\n)[\s\S]*?(?=\n\n```)/m;

/** A text whose frontmatter cannot be read stays as it is, for the checker to say why. */
export function editFrontmatter(text: string, edit: (frontmatter: Document) => void): string {
  const [whole = "", yaml = ""] = FRONTMATTER.exec(text) ?? [];
  const frontmatter = parseDocument(yaml);
  if (frontmatter.errors.length > 0 || !isMap(frontmatter.contents)) return text;
  edit(frontmatter);

  return `---\n${frontmatter.toString({ lineWidth: 0 })}---\n${text.slice(whole.length)}`;
}

/** Puts in what the project has: its model, its base branch, its test command and its agent. */
export function tailor(text: string, { repository, model }: Situation): string {
  return editFrontmatter(text, (frontmatter) => {
    if (frontmatter.has("llm")) frontmatter.set("llm", frontmatter.createNode(model.llm, { flow: true }));
    const settings: Record<string, (given: string) => string | undefined> = {
      base: () => repository.history?.base,
      test: () => repository.commands.test,
      cli: () => repository.agent,
      file: unusedFile,
      report: unusedFile,
    };
    for (const [name, setting] of Object.entries(settings)) {
      for (const path of [
        ["const", name],
        ["inputs", name, "default"],
      ]) {
        const given = frontmatter.getIn(path);
        if (typeof given === "string") frontmatter.setIn(path, setting(given) ?? given);
      }
    }
  });
}

/** A first run must not replace a file of the user's. */
const unusedFile = (file: string) => `${unusedName(basename(file, ".md"), (name) => `${name}.md`)}.md`;

export const renamed = (text: string, name: string): string => editFrontmatter(text, (keys) => keys.set("name", name));

export const withGuidance = (template: string, guidance: string): string => template.replace(GUIDANCE, () => guidance);

/** For the formats whose outputs are not the author's to choose. */
export const withoutOutput = (template: string): string => template.replace(/\n\noutput \{[^}]*\}/, "");
