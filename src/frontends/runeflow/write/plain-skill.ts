import { parseDocument } from "yaml";
import type { Source } from "../../../ir/source.js";
import { holdsWorkflow } from "../document.js";
import { parseMarkdown } from "../markdown.js";

const REQUEST = '  request: { type: string, default: "", description: What to use the skill for. }\n';

/**
 * Makes a workflow of a Markdown skill that has none, by handing its prose to one agent step.
 * Commands in the prose stay prose: the agent runs them only as far as its permissions go.
 */
export function adoptPlainSkill(source: Source): Source {
  const isMistagged = /^step \S+ type=/m.test(source.text);
  if (!/\.(md|markdown)$/i.test(source.path) || holdsWorkflow(source) || isMistagged || !source.text.trim())
    return source;
  const leaves = parseMarkdown(source.text);
  const frontmatter = leaves.find(({ type }) => type === "yaml");
  const hasInputs = frontmatter !== undefined && parseDocument(frontmatter.value).has("inputs");
  const settings = `${frontmatter?.value ? `${frontmatter.value}\n` : ""}${hasInputs ? "" : `inputs:\n${REQUEST}`}`;
  const prose = source.text
    .slice(frontmatter?.end ?? 0)
    .replace(/^\n*/, "")
    .trimEnd();
  const step = [
    "step follow type=agent {",
    "  docs: true",
    `  prompt: "Follow the instructions above.${hasInputs ? "" : " {{ inputs.request }}"}"`,
    ...(hasInputs ? ["  input: {{ inputs }}"] : []),
    "}",
  ];
  const fence = `\`\`\`runeflow\n${step.join("\n")}\n\`\`\``;
  const joined = (...parts: string[]) => ({
    path: source.path,
    text: `---\n${settings}---\n\n${parts.join("\n\n")}\n`,
  });
  // Prose that ends in an open fence or comment would swallow the step.
  return holdsWorkflow(joined(prose, fence)) ? joined(prose, fence) : joined(fence, prose);
}
