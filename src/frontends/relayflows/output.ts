// A step's output as the format defines it, in terms of the result that the step has in the IR.
import { field } from "../../../runtime-lib/values.js";
import type { Expression } from "../../ir/expressions.js";
import type { JsonSchema, Schema } from "../../ir/schema.js";
import type { Span } from "../../ir/source.js";
import { literal, partOf, record } from "../../ir/terms.js";
import type { StrictFields } from "./strict-fields.js";

export interface Output {
  /** A command's three fields; those and `artifacts`, around an agent's message; a model's reply; or parsed JSON. */
  form: "process" | "message" | "text" | "json";
  /** The schema that the step declares, which is what makes its output bindable. */
  schema?: Schema;
}

export interface Path {
  keys: (string | number)[];
  span: Span;
}

export interface Selection {
  /** Makes the expression. Each use needs its own, since the checker keeps facts about it. */
  read(): Expression;
  /** No run can find it absent. */
  isCertain: boolean;
}

type FieldReaders = Record<string, (result: Expression) => Expression>;

const PROCESS: FieldReaders = {
  exit_code: (result) => partOf(result, "exit_code"),
  stdout_tail: (result) => partOf(result, "stdout"),
  stderr_tail: (result) => partOf(result, "stderr"),
};
const MESSAGE: FieldReaders = {
  exit_code: ({ span }) => literal(0, span),
  stdout_tail: (result) => partOf(result, "summary"),
  stderr_tail: ({ span }) => literal("", span),
  artifacts: (result) => partOf(result, "artifacts"),
};

export const PROCESS_FIELDS = Object.keys(PROCESS);
export const MESSAGE_FIELDS = Object.keys(MESSAGE);

export function wholeOutput({ form }: Output, result: () => Expression): Expression {
  if (form === "json") return result();
  if (form === "text") return partOf(result(), "summary");
  const readers = Object.entries(form === "process" ? PROCESS : MESSAGE);
  return record(
    readers.map(([name, read]) => [name, read(result())]),
    result().span,
  );
}

/** What checks search when they name no part. */
export function textOfOutput({ form }: Output, result: Expression): Expression {
  return form === "json" ? result : partOf(result, form === "process" ? "stdout" : "summary");
}

/** The part of the output at `keys`. Nothing, if no run could find a value there. */
export function select(output: Output, keys: Path["keys"], result: () => Expression): Selection | undefined {
  const [first, ...rest] = keys;
  if (first === undefined) return { read: () => wholeOutput(output, result), isCertain: true };
  if (output.form === "json")
    return { read: () => keys.reduce(partOf, result()), isCertain: follow(output.schema?.json, keys) === "required" };
  const readers = output.form === "process" ? PROCESS : MESSAGE;
  const read = output.form !== "text" && Object.hasOwn(readers, first) ? readers[first] : undefined;
  const isArtifact = first === "artifacts" && rest.length === 1 && typeof rest[0] === "number";
  if (!read || (rest.length > 0 && !isArtifact)) return undefined;
  return { read: () => rest.reduce(partOf, read(result())), isCertain: !isArtifact };
}

/** What the schema says of a path, through `properties`, `items` and `prefixItems` alone. */
export function follow(root: JsonSchema | undefined, keys: Path["keys"]): "required" | "optional" | "undeclared" {
  let schema: unknown = root;
  let isRequired = true;
  for (const key of keys) {
    const { type, required, minItems, properties, prefixItems, items } = (schema ?? {}) as JsonSchema;
    const isName = typeof key === "string";
    isRequired &&= isName
      ? type === "object" && Boolean(required?.includes(key))
      : type === "array" && key < Number(minItems);
    schema = isName ? field(properties, key) : (field(prefixItems, key) ?? items);
    if (!schema) return "undeclared";
  }
  return isRequired ? "required" : "optional";
}

/** An absent path is the empty one. Gives nothing for a wrong one. */
export function readPath(fields: StrictFields, key: string): Path | undefined {
  const node = fields.node(key);
  if (!node) return { keys: [], span: fields.keySpan(key) };
  const keys = fields.list(key)?.map((item) => {
    const value = item.kind === "scalar" ? item.value : null;
    if (typeof value === "string" || (typeof value === "number" && Number.isInteger(value) && value >= 0)) return value;
    return fields.reject(key, item, "a list of field names and positions from 0 up");
  });
  return keys?.every((part) => part !== undefined) ? { keys, span: node.span } : undefined;
}

export const spellPath = ({ keys }: Path): string => `[${keys.join(", ")}]`;
