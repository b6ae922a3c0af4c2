// Turns expressions and commands into texts with `{{…}}`.
import type { Command, Expression, ExpressionOf } from "../../../ir/expressions.js";
import { formatExpression } from "../../../ir/format-expression.js";
import type { Span } from "../../../ir/source.js";
import { literal } from "../../../ir/terms.js";
import { type Part, partsOfCommand } from "../../../ir/texts.js";
import { fixedText } from "../../shared/fixed-values.js";
import { admit, type Node } from "./order.js";
import type { Scope } from "./scope.js";
import { isRunFolder, pathInRun } from "./values.js";

/** Braces that flowai would take for the start of a placeholder. */
const OPENING = /\{\{(?=[^{}]+\}\}|\s*(?:flow_)?file\(")/g;
/** It means the same to a shell as syntax and as data, however it is quoted. */
const INERT = /^[\w./-]*$/;
const SPELLABLE_NAME = /^[^{}\n"]*[^{}\s"]$/;
const WORD_CHARACTER = /[\p{L}\p{N}_-]/u;

/** The texts of one node or, without one, of the workflow. */
export class Texts {
  /** The node's own variables. They also carry fixed values that have no other spelling. */
  readonly env = new Map<string, string>();

  constructor(
    private readonly scope: Scope,
    private readonly node?: Node,
    /** `{{input.x}}` may name any node. */
    private readonly seesAllNodes = false,
  ) {}

  text(text: Expression): string {
    return this.spell(this.flatten(text), text.span, false);
  }

  command(command: Command): string {
    const parts = partsOfCommand(command).flatMap((part) => (typeof part === "string" ? part : this.asData(part)));
    return this.spell(parts, command.text.span, true);
  }

  private flatten(part: Part): Part[] {
    if (typeof part === "string") return [part];
    if (part.kind === "template") return part.parts.flatMap((inner) => this.flatten(inner));
    if (part.kind === "file") return [part];
    return [fixedText(part, this.scope.conversion.workflow.constants) ?? part];
  }

  /** Fixed text in a value must not become shell syntax. */
  private asData(value: Expression): Part[] {
    if (this.folderName(pathInRun(value))) return [value];
    return this.flatten(value).map((part, index) =>
      typeof part !== "string" || (index > 0 && INERT.test(part)) ? part : literal(part, value.span),
    );
  }

  private spell(given: Part[], span: Span, isCommand: boolean): string {
    let [spelt, text] = ["", ""];
    let value: Expression | undefined;
    const flush = () => {
      const [name, length = 0] = (isRunFolder(value) && this.leadingFolder(text, isCommand)) || [];
      if (value) spelt += `{{${name ?? this.nameOf(value)}}}`;
      spelt += text.slice(length).replace(OPENING, () => `{{${this.variableFor("{{", span)}}}`);
    };
    for (const part of given) {
      if (typeof part === "string") text += part;
      else {
        flush();
        [value, text] = [part, ""];
      }
    }
    flush();
    return spelt;
  }

  /** The placeholder for the node's folder that `text` begins with, and how much of the text it stands for. */
  private leadingFolder(text: string, isCommand: boolean): [string, number] | undefined {
    if (!text.startsWith("/")) return undefined;
    for (let end = Math.min(text.length, this.scope.longestFolder + 1); end > 1; end--) {
      if (WORD_CHARACTER.test(text.charAt(end))) continue;
      const folder = text.slice(1, end);
      const name = (!isCommand || INERT.test(folder)) && this.folderName(folder);
      if (name) return [name, end];
    }
    return undefined;
  }

  private folderName(folder: string | undefined): string | undefined {
    const { node, seesAllNodes } = this;
    if (folder === undefined) return undefined;
    if (folder === node?.folder) return "node_dir";
    const owner = this.scope.plan.byFolder
      .get(folder)
      ?.find((other) => SPELLABLE_NAME.test(other.name) && (seesAllNodes || (node && admit(node, other))));
    return owner && `input.${owner.name}`;
  }

  /** What stands between the braces. */
  private nameOf(value: Expression): string {
    const { span } = value;
    const folder = this.folderName(pathInRun(value));
    if (folder) return folder;
    if (isRunFolder(value)) return "run_dir";
    if (value.kind === "run" && value.property === "id") return "run_id";
    if (value.kind === "variable" && value.name === "index" && this.node?.loop) return "loop.iteration";
    if (value.kind === "literal" && typeof value.value === "string") return this.variableFor(value.value, span);
    if (value.kind === "file") return this.include(value);
    if ((value.kind === "env" || value.kind === "secret") && SPELLABLE_NAME.test(value.name.text)) {
      if (this.env.has(value.name.text)) this.lose(value, "The node's own variable of that name would take its place.");
      return `env.${value.name.text}`;
    }
    const isInput = value.kind === "member" && value.object.kind === "variable" && value.object.name === "inputs";
    if (isInput && SPELLABLE_NAME.test(value.name.text)) {
      this.scope.args.add(value.name.text);
      return `args.${value.name.text}`;
    }
    return this.lose(value, "flowai has placeholders only for arguments, variables, files and the run's folders.");
  }

  private include(file: ExpressionOf<"file">): string {
    const builtIn = file.content === undefined ? undefined : this.scope.conversion.included.get(file.path.span);
    const { call = "file", path: fixed = undefined } = builtIn ? this.scope.include(builtIn) : {};
    const path = this.text(fixed === undefined ? file.path : literal(fixed, file.span));
    if (/["\n]/.test(path)) return this.lose(file, "In flowai, a file's path cannot hold quotes or line ends.");
    return `${call}("${path}")`;
  }

  private variableFor(text: string, span: Span): string {
    if (!this.node) {
      if (text === "" && !this.seesAllNodes) return "node_dir";
      return this.lose(literal(text, span), "Outside a node, flowai has no way to keep it as plain text.");
    }
    const known = [...this.env].find(([name, value]) => value === text && SPELLABLE_NAME.test(name));
    if (known) return `env.${known[0]}`;
    const wanted = text === "{{" ? "WFC_BRACES" : "WFC_TEXT";
    let name = wanted;
    for (let count = 2; this.env.has(name); count++) name = `${wanted}_${count}`;
    this.env.set(name, text);
    return `env.${name}`;
  }

  /** The run then asks for the value, so that no command runs with a hole in it. */
  private lose(value: Expression, why: string): string {
    const spelling = formatExpression(value);
    this.scope.conversion.lose(value.span, `The value \`${spelling}\``, why);
    return `args.${["lost", ...(spelling.match(/[A-Za-z0-9]+/g) ?? [])].slice(0, 6).join("-")}`;
  }
}
