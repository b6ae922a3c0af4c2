export type Primitive = string | number | boolean;
export type Json = Primitive | null | Json[] | { [key: string]: Json };

export interface Field {
  type: Type;
  optional?: boolean;
}

export interface ObjectType {
  kind: "object";
  fields: ReadonlyMap<string, Field>;
  /** The type of any other field. Without it, only the listed fields can be read. */
  rest?: Type;
}

export type Type =
  | { kind: "any" | "null" | "string" | "boolean" }
  | { kind: "number"; integer?: boolean }
  /** `incidental`: the value that something happens to have, as opposed to a declared choice. */
  | { kind: "literal"; value: Primitive; incidental?: boolean }
  | { kind: "array"; item: Type; positions?: Type[] }
  | ObjectType
  | { kind: "union"; members: Type[] }
  /** Part of a transform's result that TypeScript has yet to infer, as a TypeScript type. Only the checker sees it. */
  | { kind: "deferred"; typescript: string };

export const ANY: Type = { kind: "any" };
export const NULL: Type = { kind: "null" };
export const STRING: Type = { kind: "string" };
export const BOOLEAN: Type = { kind: "boolean" };
export const NUMBER: Type = { kind: "number" };
export const INTEGER: Type = { kind: "number", integer: true };
export const NEVER: Type = { kind: "union", members: [] };
export const OBJECT: Type = { kind: "object", fields: new Map(), rest: ANY };

export const arrayOf = (item: Type): Type => ({ kind: "array", item });

export const oneOf = (values: readonly Primitive[]): Type => union(values.map((value) => ({ kind: "literal", value })));

/** A name that ends in `?` is an optional field. */
export function objectOf(fields: Record<string, Type>): ObjectType {
  const entries = Object.entries(fields).map(([name, type]): [string, Field] => [
    name.replace(/\?$/, ""),
    { type, optional: name.endsWith("?") },
  ]);
  return { kind: "object", fields: new Map(entries) };
}

export const membersOf = (type: Type): Type[] => (type.kind === "union" ? type.members : [type]);

export function union(types: readonly Type[]): Type {
  const [only] = types;
  if (only && only.kind !== "union" && types.length === 1) return only;
  const members = types.flatMap(membersOf);
  if (members.length === 1 && members[0]) return members[0];
  if (members.some((member) => member.kind === "any")) return ANY;
  const distinct = new Map(members.map((member) => [identityOf(member), member]));
  if (distinct.has("number")) distinct.delete("integer");
  const kept = [...distinct.values()].filter(
    (member) => member.kind !== "literal" || !distinct.has(typeof member.value),
  );
  return kept.length === 1 && kept[0] ? kept[0] : { kind: "union", members: kept };
}

export function without(type: Type, isDropped: (member: Type) => boolean): Type {
  const members = membersOf(type);
  return members.some(isDropped) ? union(members.filter((member) => !isDropped(member))) : type;
}

/** Rebuilds `type` with `change` applied to each type in it that holds no others. */
export function mapLeaves(type: Type, change: (leaf: Type) => Type): Type {
  const recur = (inner: Type) => mapLeaves(inner, change);
  if (type.kind === "union") return union(type.members.map(recur));
  if (type.kind === "array") return { kind: "array", item: recur(type.item), positions: type.positions?.map(recur) };
  if (type.kind !== "object") return change(type);
  const fields = new Map([...type.fields].map(([name, field]) => [name, { ...field, type: recur(field.type) }]));
  return { kind: "object", fields, rest: type.rest && recur(type.rest) };
}

export function baseOf(value: Primitive): Type {
  if (typeof value === "number") return NUMBER;
  return typeof value === "string" ? STRING : BOOLEAN;
}

/** Forgets the values that literals and constants happen to have. */
export function widen(type: Type): Type {
  return mapLeaves(type, (leaf) => (leaf.kind === "literal" && leaf.incidental ? baseOf(leaf.value) : leaf));
}

export function typeOfValue(value: Json): Type {
  if (value === null) return NULL;
  if (Array.isArray(value)) return arrayOf(union(value.map(typeOfValue)));
  if (typeof value !== "object") return { kind: "literal", value, incidental: true };
  return {
    kind: "object",
    fields: new Map(Object.entries(value).map(([name, item]) => [name, { type: typeOfValue(item) }])),
  };
}

const sizes = new WeakMap<Type, { parts: number; depth: number }>();

/** How large the type is when written out. */
export function sizeOf(type: Type): { parts: number; depth: number } {
  let size = sizes.get(type);
  if (!size) {
    const fields = type.kind === "object" ? [...type.fields.values()].map((field) => field.type) : [];
    const inner = (type.kind === "union" ? type.members : type.kind === "array" ? [type.item] : fields).map(sizeOf);
    size = inner.reduce(
      (sum, part) => ({ parts: sum.parts + part.parts, depth: Math.max(sum.depth, part.depth + 1) }),
      { parts: 1, depth: 1 },
    );
    sizes.set(type, size);
  }
  return size;
}

const identities = new WeakMap<Type, string>();
const compounds = new Map<string, string>();

/** A short text that is the same for equal types. Types share their parts, so a full spelling could be exponential. */
export function identityOf(type: Type): string {
  let identity = identities.get(type);
  if (identity === undefined) {
    identity = spell(type);
    if (type.kind === "array" || type.kind === "object" || type.kind === "union") {
      if (!compounds.has(identity)) compounds.set(identity, `#${compounds.size}`);
      identity = compounds.get(identity) ?? identity;
    }
    identities.set(type, identity);
  }
  return identity;
}

function spell(type: Type): string {
  switch (type.kind) {
    case "number":
      return type.integer ? "integer" : "number";
    case "literal":
      return JSON.stringify(type.value);
    case "deferred":
      return type.typescript;
    case "array":
      return `[${[type.item, ...(type.positions ?? [])].map(identityOf)}]`;
    case "union":
      return `(${type.members.map(identityOf)})`;
    case "object": {
      const fields = [...type.fields].map(
        ([name, field]) => `${JSON.stringify(name)}${field.optional ? "?" : ":"}${identityOf(field.type)}`,
      );
      return `{${fields}|${type.rest ? identityOf(type.rest) : ""}}`;
    }
    default:
      return type.kind;
  }
}
