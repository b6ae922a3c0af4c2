// The keys that are particular to each kind of step.
import type { Entry, Expression } from "../../../ir/expressions.js";
import type { Schema } from "../../../ir/schema.js";
import type { SourceText } from "../../../ir/source.js";
import { partsOfText } from "../../../ir/texts.js";
import type { Action } from "../../../ir/workflow.js";
import type { Fields } from "../../shared/fields.js";
import { readSchema } from "../../shared/schemas.js";
import { isEmpty, type Node } from "../../shared/tree.js";
import { besideSource } from "../../sources.js";
import type { Placed } from "../file.js";
import { VARIABLE_NAME } from "../frontmatter.js";
import { readAgent } from "./agent.js";
import type { FileContext, StepFields } from "./context.js";
import type { StepType } from "./keys.js";
import { readModel } from "./model.js";

const INVALID: Action = { kind: "invalid" };

type ActionReader = (step: StepFields, declaration: Placed, context: FileContext) => Action;

export const ACTIONS: Record<StepType, ActionReader> = {
  tool(step, declaration) {
    const { fields } = step;
    const tool = fields.name("tool", fields.required("tool", "git.current_branch"));
    return tool
      ? { kind: "tool", tool, args: readArguments(step, declaration), out: optionalSchema(fields, "out") }
      : INVALID;
  },

  llm: (step, declaration, context) => ({
    kind: "llm",
    model: readModel(step.fields.entries("llm") ?? [], context, step.values, declaration.name.span),
    prompt: step.requiredText("prompt", '"Summarise the changes."'),
    input: step.value("input"),
    docs: readDocs(step.fields, declaration),
    schema: readSchema(step.fields.required("schema", "{ summary: string }"), step.fields.diagnostics),
  }),

  agent(step, declaration) {
    const { fields } = step;
    const agent = readAgent(step, declaration.name.span);
    const docs = fields.has("docs") && readDocs(fields, declaration);
    const { prompt } = agent;
    return {
      ...agent,
      prompt: docs ? { kind: "template", parts: [`${docs}\n\n`, ...partsOfText(prompt)], span: prompt.span } : prompt,
      schema: optionalSchema(fields, "schema"),
      env: readEnv(step),
    };
  },

  cli(step) {
    const { fields, values } = step;
    const command = fields.scalar("command", "a text", fields.required("command", '"npm test"'));
    if (command?.text.value.trim() === "") fields.reject("command", command, "a command");
    const parse = fields.choice("parse", ["json", "lines", "text"]);
    const env = readEnv(step);
    if (!command || (fields.has("parse") && !parse)) return INVALID;
    return {
      kind: "shell",
      command: values.command(command),
      parse,
      out: optionalSchema(fields, "out"),
      env,
      anyExit: fields.boolean("any_exit"),
      cwd: step.text("cwd"),
      stdin: step.value("stdin"),
    };
  },

  transform(step) {
    const { fields } = step;
    const node = fields.required("expr", '"input.length"');
    const code =
      codeOf(node) ?? fields.reject("expr", node, "JavaScript", "Put it in quotes, or on lines of its own after `|`.");
    if (!code) return INVALID;
    return {
      kind: "transform",
      code: { ...code, value: code.value.trimEnd().replace(/;$/, "") },
      input: step.value("input"),
      out: optionalSchema(fields, "out"),
    };
  },

  human_input(step) {
    const { fields } = step;
    fields.exclusive("choices", "schema");
    const schema = optionalSchema(fields, "schema");
    const fallback = fields.node("default");
    return {
      kind: "gate",
      prompt: step.requiredText("prompt", '"Go on?"'),
      choices: schema ? undefined : readChoices(step),
      schema,
      default:
        schema || (fallback?.kind === "scalar" && typeof fallback.value === "string")
          ? step.value("default")
          : step.text("default"),
      required: fields.boolean("required"),
      numbered: fields.boolean("numbered"),
      saveTo: step.text("save_to"),
      rejectOn: fields.has("reject_on") ? fields.strings("reject_on") : undefined,
    };
  },

  fail: (step, { name }) => ({
    kind: "fail",
    message: step.text("message") ?? {
      kind: "literal",
      value: `The workflow stopped at ${name.text}.`,
      span: name.span,
    },
    data: step.value("data"),
    exitCode: step.fields.number("exit_code", { min: 4, max: 125 }),
  }),

  call(step, declaration, { loader }) {
    const { fields } = step;
    const help = "Put it on the steps of the called workflow.";
    for (const key of ["recovery", "done_if"]) fields.forbid(key, "a `call` step", help);
    const path = fields.name("workflow", fields.required("workflow", "./other.md"));
    const workflow = path && loader.workflow(besideSource(path.span.source, path.text), path.span);
    return path && workflow ? { kind: "call", workflow, path, args: readArguments(step, declaration) } : INVALID;
  },
};

/** `{ a: input }` and `[input]` are JavaScript too, though they were parsed as a mapping and a list. */
function codeOf(node: Node): SourceText | undefined {
  if (node.kind === "scalar") return node.text;
  const { span } = node;
  const value = span.source.text.slice(span.start, span.end);
  return node.kind !== "invalid" && /^[[{]/.test(value) ? { value, span, origin: span.start } : undefined;
}

function readEnv({ fields, values }: StepFields): Entry[] | undefined {
  const env = fields.entries("env");
  for (const { key } of env ?? []) {
    if (VARIABLE_NAME.test(key.text)) continue;
    fields.diagnostics.add("invalid-value", key.span, {
      key: "env",
      expected: "a mapping of variable names",
      found: `given \`${key.text}\``,
      help: "Use letters, digits and `_`.",
    });
  }
  // `VERSION: 1.10` must not arrive as 1.1.
  return env?.map(({ key, value }) => ({
    key,
    value: value.kind === "scalar" && typeof value.value === "number" ? values.text(value) : values.value(value),
  }));
}

function optionalSchema(fields: Fields, key: string): Schema | undefined {
  const node = fields.node(key);
  return node && readSchema(node, fields.diagnostics);
}

function readArguments({ fields, values }: StepFields, { name, hasGaps }: Placed): Expression {
  const node = fields.node("with");
  if (node && !isEmpty(node)) return values.value(node);
  return hasGaps ? { kind: "invalid", span: name.span } : { kind: "object", entries: [], span: name.span };
}

function readDocs(fields: Fields, { docs, guidance }: Placed): string {
  const name = fields.name("docs");
  if (!name || (name.text === "true" && !guidance.has(name.text))) return docs;
  const found = guidance.get(name.text);
  const declare = `Write it in the prose, between \`:::guidance[${name.text}]\` and \`:::\`.`;
  if (!found)
    fields.diagnostics.add("unknown-reference", name.span, {
      what: "guidance",
      name: name.text,
      known: guidance.keys(),
      declare,
    });
  return found?.text ?? "";
}

/** An answer is text, so `[yes, no]`, `[true, false]` and `[1, 2]` are all texts. */
function readChoices({ fields, values }: StepFields): Expression | undefined {
  const node = fields.node("choices");
  if (node?.kind !== "list") return node && values.value(node);
  if (node.items.length === 0) return fields.reject("choices", node, "a list with at least one choice");
  const scalars = node.items.flatMap((item) => fields.scalar("choices", "a list of texts", item) ?? []);
  const seen = new Set<string>();
  for (const {
    text: { value },
    span,
  } of scalars) {
    const details = {
      key: "choices",
      expected: "different texts",
      found: `given \`${value}\` twice`,
      help: "Remove one.",
    };
    if (seen.has(value)) fields.diagnostics.add("invalid-value", span, details);
    seen.add(value);
  }
  return { kind: "array", items: scalars.map((item) => values.text(item)), span: node.span };
}
