// Where in the run's folder each node leaves its files.
import { suggest } from "../../diagnostics/define.js";
import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import type { Name } from "../../ir/source.js";
import type { Graph } from "./graph.js";
import type { FlowNode } from "./outline.js";
import type { Section } from "./section.js";

/** What the run itself keeps there. */
export const TAKEN = ["logs", "worktree", "worktree-ignored", "state.json", ".gitignore"];
/** One folder's name, and one part of a step's path in `--answer PATH=VALUE` and `--skip A,B`. */
export const USABLE_ID = /^(?!\.\.?$)[^/\\[\],=\p{Cc}]+$/u;
export const USABLE_PHASE_PART = /^(?!\.\.?$)[^\\\p{Cc}]+$/u;

export function assignFolders(top: Section, graph: Graph): Map<FlowNode, string> {
  const { diagnostics } = top;
  const listed = readPhases(top, graph);
  const folders = new Map<FlowNode, string>();
  for (const node of graph.nodes) {
    const { name, fields } = node;
    if (top.given("phases"))
      fields.forbid("phase", "a workflow that has `phases`", "Use `phases` or `phase` throughout, but not both.");
    const own = fields.text("phase");
    const phase = own ? checkPhase({ text: own.value, span: own.span }, diagnostics) : listed.get(node);
    if (!USABLE_ID.test(name.text)) {
      diagnostics.add("format-rule", name.span, {
        message: `\`${name.text}\` cannot be a node's ID, which names its folder and its step.`,
        help: "Use letters, digits, `-` and `_`.",
      });
    } else if (phase === undefined) checkFree(name, diagnostics);
    folders.set(node, phase === undefined ? name.text : `${phase}/${name.text}`);
  }
  return folders;
}

function readPhases(top: Section, graph: Graph): Map<FlowNode, string> {
  const { diagnostics } = top;
  const phases = new Map<FlowNode, string>();
  for (const { key, value } of top.entries("phases") ?? []) {
    const phase = checkPhase(key, diagnostics);
    if (value.kind !== "list") top.reject(phase, value, "a list of nodes", "Write `[first, second]`.");
    for (const item of value.kind === "list" ? value.items : []) {
      const id = top.quoted(phase, item)?.text;
      if (id === undefined || graph.top.size === 0) continue;
      const refuse = (message: string, help: string) => diagnostics.add("format-rule", item.span, { message, help });
      const node = graph.find(id);
      if (!node) refuse(`No node is named \`${id}\`.`, suggest(id, graph.top.keys()));
      else if (node.loop) refuse(`\`${id}\` is inside a loop.`, "`phases` lists only nodes of the top level.");
      else if (phases.has(node)) refuse(`\`${id}\` is in the phase \`${phases.get(node)}\` already.`, "List it once.");
      else phases.set(node, phase);
    }
  }
  return phases;
}

function checkPhase({ text, span }: Name, diagnostics: Diagnostics): string {
  const parts = text.split("/");
  if (parts.every((part) => USABLE_PHASE_PART.test(part))) checkFree({ text: parts[0] ?? "", span }, diagnostics);
  else
    diagnostics.add("format-rule", span, {
      message: `\`${text}\` cannot be a phase, which names a folder inside the run's.`,
      help: "Use letters, digits, `-` and `_`.",
    });
  return text;
}

function checkFree({ text, span }: Name, diagnostics: Diagnostics): void {
  // Some file systems do not tell upper case from lower.
  if (!TAKEN.includes(text.toLowerCase())) return;
  diagnostics.add("format-rule", span, {
    message: `The run keeps its own \`${text.toLowerCase()}\` where this folder would be.`,
    help: "Choose another name.",
  });
}
