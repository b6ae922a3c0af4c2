import { ANY, type Field, INTEGER, membersOf, type Type, union } from "./types.js";

const isText = (type: Type) => type.kind === "string" || (type.kind === "literal" && typeof type.value === "string");

/** The field `name` of a value. A field that only some members of a union have is optional. */
export function fieldOf(type: Type, name: string): Field | undefined {
  const fields = membersOf(type).map((member): Field | undefined => {
    if (member.kind === "any") return { type: ANY };
    if (member.kind === "deferred")
      return { type: { kind: "deferred", typescript: `${member.typescript}[${JSON.stringify(name)}]` } };
    if (member.kind === "object") return member.fields.get(name) ?? (member.rest && { type: member.rest });
    return name === "length" && (member.kind === "array" || isText(member)) ? { type: INTEGER } : undefined;
  });
  const found = fields.filter((field) => field !== undefined);
  if (found.length === 0 && fields.length > 0) return undefined;
  return { type: union(found.map((field) => field.type)), optional: fields.some((field) => !field || field.optional) };
}

/** Whether TypeScript, too, lets `value.name` be written. */
export function hasPlainField(type: Type, name: string): boolean {
  const members = membersOf(type);
  const has = (member: Type) =>
    member.kind === "object"
      ? member.fields.has(name)
      : name === "length" && (member.kind === "array" || isText(member));
  return members.length > 0 && members.every(has);
}

export function hasOwnField(type: Type, name: string): boolean {
  return membersOf(type).some((member) => member.kind === "object" && member.fields.has(name));
}

export function fieldNames(type: Type): string[] {
  const names = membersOf(type).flatMap((member) =>
    member.kind === "object" ? [...member.fields.keys()] : member.kind === "array" || isText(member) ? ["length"] : [],
  );
  return [...new Set(names)];
}

/** The type of an array's items, or of the one at `position`. Nothing, if the value may be no array. */
export function itemOf(type: Type, position?: number): Type | undefined {
  const items = membersOf(type).map((member): Type | undefined => {
    if (member.kind === "any") return ANY;
    if (member.kind === "deferred") return { kind: "deferred", typescript: `${member.typescript}[number]` };
    return member.kind === "array" ? (member.positions?.[position ?? -1] ?? member.item) : undefined;
  });
  return items.every((item) => item !== undefined) ? union(items) : undefined;
}
