// Turns texts with `{{…}}` into expressions and commands.

import { nearest } from "../../../runtime-lib/nearest.js";
import { listOf, suggest, suggestion } from "../../diagnostics/define.js";
import type { Command, Expression, Placeholder } from "../../ir/expressions.js";
import { type SourceText, type Span, spanWithin } from "../../ir/source.js";
import { inRun, literal, template } from "../../ir/terms.js";
import type { Context } from "./context.js";
import { mentionPlaceholder, PLAIN_NAMES, PREFIXES } from "./mentions.js";
import type { FlowNode } from "./outline.js";

/** An include, whose path may hold placeholders of its own, or a name. */
const PLACEHOLDER = /\{\{\s*(file|flow_file)\("([^"\n]*)"\)\s*\}\}|\{\{([^{}]+)\}\}/g;
/** A command that begins with the path of a script in the project. */
const LEADING_SCRIPT = /^(\s*(?:(?:ba)?sh +)?)([\w.][\w.-]*(?:\/[\w.-]+)+)(?=\s|$)/;

interface Rules {
  /** An included file must exist now. */
  needsFiles?: boolean;
  /** `{{input.x}}` may name any node. */
  seesAllNodes?: boolean;
}

/** The templates of one node, or, without one, of the workflow. */
export class Templates {
  constructor(
    private readonly context: Context,
    private readonly node?: FlowNode,
    /** The node's own variables, which win over all others. */
    readonly env: ReadonlyMap<string, string> = new Map(),
  ) {}

  text(text: SourceText, rules: Rules = {}): Expression {
    return template(this.parts(text, 0, text.value.length, rules), text.span);
  }

  prompt(text: SourceText): Expression {
    const parts = this.parts(text, 0, text.value.length, { needsFiles: true });
    // A prompt reads a missing value as nothing. A text inside it fails the step, as an unset variable must.
    return template(
      parts.map((part) => (typeof part !== "string" && part.kind === "env" ? template([part], part.span) : part)),
      text.span,
    );
  }

  command(text: SourceText): Command {
    const [whole = "", lead = "", script] = LEADING_SCRIPT.exec(text.value) ?? [];
    if (script) this.context.project.expectScript({ text: script, span: spanWithin(text, lead.length, whole.length) });
    return { text, placeholders: this.placeholders(text, 0, text.value.length, {}) };
  }

  private parts(text: SourceText, from: number, to: number, rules: Rules): (string | Expression)[] {
    const parts: (string | Expression)[] = [];
    let at = from;
    for (const { start, end, value } of this.placeholders(text, from, to, rules)) {
      parts.push(text.value.slice(at, start), ...(value.kind === "template" ? value.parts : [value]));
      at = end;
    }
    return [...parts, text.value.slice(at, to)];
  }

  private placeholders(text: SourceText, from: number, to: number, rules: Rules): Placeholder[] {
    return Array.from(text.value.slice(from, to).matchAll(PLACEHOLDER), (match) => {
      const [whole, include, path = "", name = ""] = match;
      const [start, end] = [from + match.index, from + match.index + whole.length];
      const span = spanWithin(text, start, end);
      if (!include) {
        const written = name.trim();
        if (this.context.diagnostics.mentions)
          mentionPlaceholder(this.context, this.node, { text, start: start + whole.indexOf(written), name: written });
        return { start, end, value: this.named(written, span, rules) };
      }
      const pathStart = start + whole.indexOf('"') + 1;
      const [head = "", ...rest] = this.parts(text, pathStart, pathStart + path.length, rules);
      const base = include === "flow_file" ? this.context.project.inFolder(String(head)) : head;
      return { start, end, value: this.included(template([base, ...rest], span), rules) };
    });
  }

  private included(path: Expression, { needsFiles }: Rules): Expression {
    const { project } = this.context;
    const { span } = path;
    const fixed = path.kind === "literal" ? String(path.value) : undefined;
    if (fixed === undefined || !(needsFiles || project.has(fixed))) return { kind: "file", path, span };
    const content = project.read(fixed, span);
    return content === undefined ? { kind: "invalid", span } : { kind: "file", path, content, span };
  }

  private named(name: string, span: Span, rules: Rules): Expression {
    const { context, node } = this;
    if (name === "node_dir") return node ? inRun(context.folderOf(node), span) : literal("", span);
    if (name === "run_dir") return { kind: "run", property: "artifacts", span };
    if (name === "run_id") return { kind: "run", property: "id", span };
    if (name === "loop.iteration") {
      if (node?.loop) return { kind: "variable", name: "index", span };
      return this.refuse(span, "`{{loop.iteration}}` is outside a loop's body.", "Use it under a loop's `nodes`.");
    }
    const [, prefix, key = ""] = /^(\w+)\.(.+)$/.exec(name) ?? [];
    if (prefix === "input") return this.input(key, span, rules);
    if (prefix === "env") {
      const own = this.env.get(key);
      return own === undefined ? { kind: "env", name: { text: key, span }, span } : literal(own, span);
    }
    if (prefix !== "args") return this.refuse(span, `\`{{${name}}}\` is not a placeholder.`, adviceFor(name));
    context.args.add(key);
    return { kind: "member", object: { kind: "variable", name: "inputs", span }, name: { text: key, span }, span };
  }

  private input(id: string, span: Span, { seesAllNodes }: Rules): Expression {
    const { context, node } = this;
    const { graph } = context;
    if (!node) return this.refuse(span, "No node has run at this point, so there are no inputs.", "Use `{{run_dir}}`.");
    const { edges, hasGaps } = graph.inputsOf(node);
    const input = edges.get(id)?.from ?? (seesAllNodes ? graph.find(id) : undefined);
    if (input) return inRun(context.folderOf(input), span);
    if (hasGaps) return { kind: "invalid", span };
    const other = graph.find(id);
    if (!other) {
      const known = seesAllNodes ? graph.top.keys() : edges.keys();
      return this.refuse(span, `No node is named \`${id}\`.`, suggest(id, known, "Name one of the node's `inputs`."));
    }
    const isOutOfReach = other.loop && other.loop !== node.loop;
    const help =
      other === node
        ? "Write `{{node_dir}}`."
        : isOutOfReach
          ? `It is inside a loop: write \`{{run_dir}}/${context.folderOf(other)}\`.`
          : `Add \`${id}\` to its \`inputs\`.`;
    return this.refuse(span, `\`${id}\` is not among the \`inputs\` of \`${node.name.text}\`.`, help);
  }

  private refuse(span: Span, message: string, help: string): Expression {
    this.context.diagnostics.add("format-rule", span, { message, help });
    return { kind: "invalid", span };
  }
}

function adviceFor(name: string): string {
  const include = /^(\w*file)\s*\(/.exec(name)?.[1];
  if (include) return `Write \`{{${include === "file" ? "file" : "flow_file"}("path")}}\`, with double quotes.`;
  const [first = "", ...rest] = name.split(".");
  const prefix = rest.join("") && nearest(first, PREFIXES);
  const meant = prefix ? [prefix, ...rest].join(".") : nearest(name, Object.keys(PLAIN_NAMES));
  if (meant) return suggestion(`{{${meant}}}`);
  const known = [...Object.keys(PLAIN_NAMES), "input.ID", "args.NAME", "env.NAME", 'file("path")', 'flow_file("path")'];
  return `Use ${listOf(known, "or")}. Braces that are meant as text can stand in an included file.`;
}
