import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { type Document, isMap, isSeq, parse, parseDocument } from "yaml";
import type { Source } from "../ir/source.js";
import { holdsWorkflow, isMistagged } from "./runeflow/document.js";
import { isComment, type Leaf, parseMarkdown, tooDeepAt } from "./runeflow/markdown.js";
import { guidanceMarkers } from "./runeflow/prose.js";

const SKILL_FILE = "SKILL.md";
const REQUEST = '  request: { type: string, default: "", description: What to use the skill for. }\n';
/** A top-level key whose value begins on its line. */
const ENTRY = /^([\w-]+): +(\S.*(?:\n[ \t]+\S.*)*)/gm;
/** Commas or spaces stand between tools, and also within one such as `Bash(git add:*)`. */
const TOOL = /[^\s,(]+(?:\([^)]*\))?/g;

/** A skill's folder stands for its skill. */
export const fileOfSkill = (path: string): string =>
  existsSync(join(path, SKILL_FILE)) ? join(path, SKILL_FILE) : path;

/**
 * Makes a workflow of a Markdown skill that has none, by handing its prose to one agent step.
 * Commands in the prose stay prose: the agent runs them only as far as its permissions go.
 */
export function adoptPlainSkill(source: Source): Source {
  const { path, text } = source;
  if (!/\.(md|markdown)$/i.test(path) || !text.trim() || tooDeepAt(text) || holdsWorkflow(source)) return source;
  const leaves = parseMarkdown(text);
  if (leaves.some(isMistagged)) return source;
  const frontmatter = leaves.find(({ type }) => type === "yaml");
  const given = asBlockYaml(frontmatter?.value ?? "");
  const keys = parseDocument(given);
  const settings = `${given && `${given}\n`}${keys.has("inputs") ? "" : `inputs:\n${REQUEST}`}`;
  const prose = withGuidanceAsProse(text, leaves)
    .slice(frontmatter?.end ?? 0)
    .replace(/^\n*/, "")
    .trimEnd();
  const fence = `\`\`\`runeflow\n${followStep(keys, path)}\n\`\`\``;
  const joined = (...parts: string[]) => ({
    path,
    text: `---\n${settings}---\n\n${parts.join("\n\n")}\n`,
  });
  // Prose that ends in an open fence or comment would swallow the step.
  return holdsWorkflow(joined(prose, fence)) ? joined(prose, fence) : joined(fence, prose);
}

/** Guidance reaches only the steps that name it. With its opening line escaped, it is prose like the rest. */
function withGuidanceAsProse(text: string, leaves: Leaf[]): string {
  const quoted = leaves.filter((leaf) => leaf.type !== "html" || isComment(leaf));
  const openers = [...guidanceMarkers(text, quoted)].filter(({ name }) => name !== undefined);
  const cuts = [0, ...openers.map(({ start }) => text.indexOf(":", start))];
  return cuts.map((cut, index) => text.slice(cut, cuts[index + 1])).join("\\");
}

/** Agents accept `description: Use when: …` and `argument-hint: [a] [b]`, so published skills have them. */
function asBlockYaml(text: string): string {
  if (!isYaml(text))
    return text.replace(ENTRY, (entry, key: string, value: string) =>
      isYaml(entry) ? entry : `${key}: '${value.trimEnd().replaceAll("'", "''")}'`,
    );
  const document = parseDocument(text);
  if (!isMap(document.contents) || !document.contents.flow) return text;
  document.contents.flow = false;
  return document.contents.items.length > 0 ? document.toString().trimEnd() : "";
}

function isYaml(text: string): boolean {
  try {
    parse(text, { logLevel: "error" });
    return true;
  } catch {
    return false;
  }
}

function followStep(keys: Document, path: string): string {
  const hasInputs = keys.has("inputs");
  const tools = toolsOf(keys.get("allowed-tools"));
  const folder = folderOfResources(path);
  const prompt = [
    "Follow the instructions above.",
    folder && `The files that come with them are in ${folder}/.`,
    !hasInputs && "{{ inputs.request }}",
  ];
  const lines = [
    "step follow type=agent {",
    "  docs: true",
    tools && `  allowed_tools: [${tools.map((tool) => JSON.stringify(tool)).join(", ")}]`,
    `  prompt: ${JSON.stringify(prompt.filter(Boolean).join(" "))}`,
    hasInputs && "  input: {{ inputs }}",
    "}",
  ];
  return lines.filter(Boolean).join("\n");
}

function toolsOf(allowed: unknown): string[] | undefined {
  const text = isSeq(allowed) ? allowed.items.join(",") : allowed;
  return (typeof text === "string" && text.match(TOOL)) || undefined;
}

/** A skill names its scripts and references from its own folder, which is not where the agent works. */
function folderOfResources(path: string): string | undefined {
  const hasResources = basename(path) === SKILL_FILE && readdirSync(dirname(path)).length > 1;
  return hasResources ? relative(".", dirname(path)) : undefined;
}
