// A step's input as bindings: each value must be a part of an earlier step's output.
import { type Entry, type Expression, operandsOf } from "../../../ir/expressions.js";
import type { JsonSchema } from "../../../ir/schema.js";
import type { Span } from "../../../ir/source.js";
import { typeOfSchema } from "../../../ir/type-of-schema.js";
import { saysTheSame } from "../../shared/fixed-values.js";
import { type Binding, guardOf } from "../bindings.js";
import { follow, MESSAGE_FIELDS, type Output, type Path, type Selection, select } from "../output.js";
import { type Draft, type Keys, loseSetting, type Written } from "./draft.js";

export interface Bound {
  keys?: Keys;
  bindings: Binding[];
}

const TEXT = { type: "string" };
const PROCESS = { exit_code: { type: "integer" }, stdout_tail: TEXT, stderr_tail: TEXT };
const PLAIN_FIELDS: Partial<Record<Output["form"], Record<string, JsonSchema>>> = {
  process: PROCESS,
  message: { ...PROCESS, artifacts: { type: "array", items: TEXT } },
};

export const resultOfStep = (id: string, span: Span) => (): Expression => ({
  kind: "step",
  id: { text: id, span },
  span,
});

/** The path in `output` that `value` reads, if it reads no more than that. */
export function pathOf(
  value: Expression,
  output: Output,
  result: () => Expression,
): { keys: Path["keys"]; part: Selection } | undefined {
  const spelt = keysOf(value);
  for (const keys of [spelt, [], ...MESSAGE_FIELDS.map((name) => [name])]) {
    const part = select(output, keys, result);
    if (part && saysTheSame(value, part.read())) return { keys, part };
  }
  return undefined;
}

function keysOf(value: Expression): Path["keys"] {
  if (value.kind === "member") return [...keysOf(value.object), value.name.text];
  const key = value.kind === "index" && value.index.kind === "literal" ? value.index.value : undefined;
  const isKey = typeof key === "string" || (typeof key === "number" && key >= 0);
  return value.kind === "index" && isKey ? [...keysOf(value.object), key] : [];
}

export function writeBindings(draft: Draft, input: Expression | undefined): Bound {
  const { step, conversion, settled } = draft;
  if (input && input.kind !== "object")
    conversion.lose(input.span, `The input of \`${step.id}\``, "In Relayflows, it must be a mapping.");
  const found = (input?.kind === "object" ? input.entries : []).flatMap((entry) => bind(entry, draft) ?? []);
  const bindings = found.map(({ binding }) => binding);
  const guard = guardOf(bindings);
  if (guard && saysTheSame(step.before, guard)) settled.push("before");
  else if (guard) {
    const why = "Relayflows fails a step if a value that it binds is absent.";
    loseSetting(draft, step.kind === "shell" ? "env" : "input", why);
  }
  const keys = Object.fromEntries(found.map(({ binding, keys }) => [binding.name.text, keys]));
  return { keys: found.length > 0 ? keys : undefined, bindings };
}

function bind({ key, value }: Entry, draft: Draft): { binding: Binding; keys: Keys } | undefined {
  const { step, conversion, needs, earlier } = draft;
  // An agent's `exit_code` and `stderr_tail` are fixed, so the IR no longer says whose they are.
  const read = stepReadBy(value);
  for (const id of read === undefined ? needs.map(({ id }) => id) : [read]) {
    const source = earlier.get(id);
    const path = source?.output && pathOf(value, source.output, resultOfStep(id, key.span));
    if (!source || !path || !declares(source, path.keys, key.span)) continue;
    return {
      binding: { name: key, source: { text: source.name, span: key.span }, value: path.part },
      keys: { step: source.name, path: path.keys.length > 0 ? path.keys : undefined },
    };
  }
  const why = "Relayflows binds only what a step above declares in its schema.";
  conversion.lose(key.span, `The input \`${key.text}\` of \`${step.id}\``, why);
  return undefined;
}

function stepReadBy(value: Expression): string | undefined {
  if (value.kind === "step") return value.id.text;
  return operandsOf(value)
    .map(stepReadBy)
    .find((id) => id !== undefined);
}

/** A step that has no check yet is given the schema of the fields that it has anyway. */
function declares(source: Written, keys: Path["keys"], span: Span): boolean {
  const properties = source.output && PLAIN_FIELDS[source.output.form];
  if (source.output && properties && !source.keys.verification) {
    const json = { type: "object", properties };
    source.keys.verification = { type: "json_schema", schema: json };
    source.output.schema = { json, type: typeOfSchema(json), span };
  }
  const schema = source.output?.schema;
  return schema !== undefined && follow(schema.json, keys) !== "undeclared";
}
