// A step's `input`: parts of earlier steps' outputs.

import { shellQuote } from "../../../runtime-lib/shell-quote.js";
import { listOf } from "../../diagnostics/define.js";
import type { Command, Expression } from "../../ir/expressions.js";
import type { Name } from "../../ir/source.js";
import { binary, literal, record } from "../../ir/terms.js";
import type { Pair } from "../shared/tree.js";
import { commandOf } from "./commands.js";
import type { Context, Earlier } from "./context.js";
import { BINDING } from "./keys.js";
import { follow, type Output, type Path, readPath, type Selection, select, spellPath } from "./output.js";
import { StrictFields } from "./strict-fields.js";

export interface Binding {
  name: Name;
  /** The step that it reads. Absent if the binding has a mistake. */
  source?: Name;
  /** Absent, too, if no run could find the value. */
  value?: Selection;
}

export function readBindings(step: StrictFields, context: Context): Binding[] {
  return (step.entries("input") ?? []).map((pair) => ({ name: pair.key, ...readBinding(pair, step, context) }));
}

function readBinding({ key, value }: Pair, step: StrictFields, context: Context): Omit<Binding, "name"> | undefined {
  const fields = StrictFields.of(step, key.text, value, { owner: "an input binding", keys: BINDING.properties });
  const source = fields?.requiredName("step", "extract");
  const path = fields && readPath(fields, "path");
  const output = source && earlierStep(source, context)?.output;
  if (!source || !path || !output || !declares(output, path, source, context)) return undefined;
  const selection = select(output, path.keys, () => resultOf(source, context));
  if (!selection)
    context.diagnostics.add("format-advice", path.span, {
      message: `The output of \`${source.text}\` never has a value at \`${spellPath(path)}\`, so this step always fails.`,
      help: "What a command prints is not parsed. Bind `[stdout_tail]`, and parse it here.",
    });
  return { source, value: selection };
}

function declares({ schema }: Output, path: Path, source: Name, { diagnostics }: Context): boolean {
  if (schema && follow(schema.json, path.keys) !== "undeclared") return true;
  const known = path.keys.length === 1 ? Object.keys(schema?.json.properties ?? {}) : [];
  if (schema)
    diagnostics.add("format-rule", path.span, {
      message: `The schema of \`${source.text}\` does not declare \`${spellPath(path)}\`.`,
      help: `Spell the path out there with \`properties\`, \`items\` or \`prefixItems\`.${known.length > 0 ? ` It has ${listOf(known)}.` : ""}`,
    });
  else
    diagnostics.add("format-rule", source.span, {
      message: `\`${source.text}\` declares no schema, so its output cannot be bound.`,
      help: "Give it a `json_schema` verification or, if it is an llm or agent step, an `output`.",
    });
  return false;
}

/** Only a step above can be read, whatever order the steps run in. */
export function earlierStep({ text, span }: Name, { earlier, ids, diagnostics }: Context): Earlier | undefined {
  const step = earlier.get(text);
  if (step) return step;
  if (!ids.has(text)) return void diagnostics.add("unknown-step", span, { name: text, known: earlier.keys() });
  return void diagnostics.add("format-rule", span, {
    message: `\`${text}\` is not earlier in the list, so this step cannot read its output.`,
    help: `Move \`${text}\` above this step.`,
  });
}

export function resultOf({ text, span }: Name, { ids }: Pick<Context, "ids">): Expression {
  return { kind: "step", id: { text: ids.get(text) ?? text, span }, span };
}

/** The map that the step is given. */
export function inputOf(bindings: Binding[]): Expression | undefined {
  const [first] = bindings;
  const entries = bindings.flatMap(({ name, value }): [string, Expression][] =>
    value ? [[name.text, value.read()]] : [],
  );
  return first && record(entries, first.name.span);
}

/** Fails the step before it starts if a bound value is absent. Nothing, where the schemas rule that out. */
export function guardOf(bindings: Binding[]): Command | undefined {
  const doubtful = bindings.filter(({ source, value }) => source && !value?.isCertain);
  const parts = doubtful.flatMap(({ name, source, value }) => {
    const complaint = shellQuote(`The input ${name.text} has no value in the output of ${source?.text}.`);
    const isThere = value ? binary(value.read(), "!=", null) : literal(false, name.span);
    return ["test ", isThere, ` = true || { printf '%s\\n' ${complaint} >&2; exit 1; }\n`];
  });
  return doubtful[0] && commandOf(parts, doubtful[0].name.span);
}
