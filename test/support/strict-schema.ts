import type { JsonSchema } from "../../src/ir/schema.js";

const KEYWORDS = "type properties required additionalProperties items enum anyOf description $ref $defs".split(" ");

/** How a schema breaks the rules that OpenAI documents for `strict: true`. */
export function strictViolations(root: JsonSchema): string[] {
  return [...(root.type !== "object" || root.anyOf ? ["the root is no object"] : []), ...violations(root, "#")];
}

function violations(schema: JsonSchema, path: string): string[] {
  const { properties = {}, required = [], items, anyOf = [], $defs = {} } = schema;
  const types = [schema.type ?? []].flat();
  const own = [
    ...Object.keys(schema).map((keyword) => !KEYWORDS.includes(keyword) && `has ${keyword}`),
    ...Object.keys(properties).map((name) => !required.includes(name) && `does not require ${name}`),
    types.includes("object") && schema.additionalProperties !== false && "is open",
    types.includes("array") && !items && "has no items",
    types.length === 0 && anyOf.length === 0 && !schema.$ref && "has no type",
    schema.$ref && Object.keys(schema).length > 1 && "has keywords beside $ref",
  ];
  const inner = { ...properties, ...anyOf, ...($defs as object), ...(items && { "[]": items }) };
  return [
    ...own.filter(Boolean).map((problem) => `${path} ${problem}`),
    ...Object.entries(inner).flatMap(([name, part]) => violations(part as JsonSchema, `${path}/${name}`)),
  ];
}
