// What a model does for `wfc init`: it drafts a workflow from a description, or words a template for the project.

import { plural } from "../../runtime-lib/progress/format.js";
import { noPaint } from "../../runtime-lib/progress/paint.js";
import { readText } from "../../runtime-lib/read-text.js";
import { renderPretty } from "../diagnostics/render-pretty.js";
import { isDataFile } from "../frontends/read-any.js";
import { inPackage } from "../package-root.js";
import { type Consultation, NoAnswer, withModel } from "./ask.js";
import type { Situation } from "./choose.js";
import { editFrontmatter, renamed, withGuidance } from "./markdown.js";
import { type Destination, type Rendered, render } from "./render.js";

const MOST_DRAFTS = 5;
/** The first mistakes cause most of the rest. */
const MOST_SHOWN = 20;
/** Could begin a fence or a comment, and so add steps to a template or hide its own. */
const MARKUP = /```|~~~|<[!?/a-z]|^\s*:::/im;

export interface Commission {
  situation: Situation;
  destination: Destination;
  consultation: Consultation;
  name?: string;
  hint?: string;
}

const page = (name: string) => readText(inPackage("docs", `${name}.md`));
const section = (tag: string, text: string) => `<${tag}>\n${text.trim()}\n</${tag}>`;

/** All that a model is told of the project. It holds no file's content. */
function factsOf({ situation: { repository }, hint }: Commission): string {
  const { name, description, commands, history, agent } = repository;
  const facts = { name, description, commands, base_branch: history?.base, commits: history?.subjects, agent, hint };
  return section("project", JSON.stringify(facts, null, 2));
}

/** Gives the first draft that passes the checker, or else the last. `example` is a workflow that fits the format. */
export function draftWorkflow(request: string, example: string, commission: Commission): Promise<Rendered> {
  const { destination, consultation, name } = commission;
  const isConverted = isDataFile(destination.path);
  const brief = [
    section(
      "manual",
      ["language", "tools", "services", "agents", ...(isConverted ? ["importing"] : [])].map(page).join("\n"),
    ),
    section("example", example),
    factsOf(commission),
    "Write a workflow in the Markdown language of this manual. Answer with the whole file, from its frontmatter on, as `workflow`.",
    "Give it a short `name` in lower case with hyphens, and a `description`. Give each input a default where one makes sense.",
    "Use a model or an agent only for what takes judgement. Put a `human_input` gate before a step that publishes or deletes.",
    `For \`llm\` steps, the frontmatter has \`llm: ${JSON.stringify(consultation.llm)}\`.`,
    ...(isConverted
      ? [`It will be converted to the format ${destination.format}, so use only what that can say.`]
      : []),
    section("request", request),
  ];
  return withModel(consultation, "draft", ["workflow"], async (ask) => {
    let feedback: string[] = [];
    for (let count = 1; ; count++) {
      const { workflow } = await ask([...brief, ...feedback].join("\n\n"));
      const markdown = name ? renamed(asFile(workflow), name) : asFile(workflow);
      const rendered = await render(markdown, destination);
      if (rendered.text !== undefined || count === MOST_DRAFTS) return rendered;
      const errors = rendered.diagnostics.list().filter(({ severity }) => severity === "error");
      consultation.display.print(`Draft ${count} has ${plural(errors.length, "error")}. Asking for a repair.`);
      feedback = [
        section("your-draft", markdown),
        section("errors", renderPretty(errors.slice(0, MOST_SHOWN), noPaint)),
        "The checker has refused your draft. Put these errors right, and answer with the whole file again.",
      ];
    }
  });
}

/** Models like to put a file into a fence. */
function asFile(answer: string): string {
  const text = answer.replace(/\r\n?/g, "\n").trim();
  return `${/^(`{3,})(?:markdown|md)?\n([\s\S]*)\n\1$/.exec(text)?.[2] ?? text}\n`;
}

/** Only the words change. What a template runs is never the model's to say. */
export function polish(template: string, commission: Commission): Promise<string> {
  const prompt = [
    section("workflow", template),
    factsOf(commission),
    "Fit this workflow's wording to this project, and to its `hint` if it has one. Its steps stay as they are.",
    "`description` is one sentence on what it does. `guidance` takes the place of the prose under its title:",
    "a paragraph or two of plain text, without code blocks or HTML, that keeps the rules which that prose has.",
  ];
  return withModel(commission.consultation, "polish", ["description", "guidance"], async (ask) => {
    const { description, guidance } = await ask(prompt.join("\n\n"));
    if (!description.trim() || !guidance.trim() || MARKUP.test(guidance))
      throw new NoAnswer("The model's wording is not plain prose.");
    const reworded = withGuidance(template, guidance.replace(/\r\n?/g, "\n").trim());
    return editFrontmatter(reworded, (keys) => keys.set("description", description.replace(/\s+/g, " ").trim()));
  });
}
