import { formatType } from "../../ir/format-type.js";
import type { JsonSchema } from "../../ir/schema.js";
import { typeOfSchema } from "../../ir/type-of-schema.js";
import { type Json, typeOfValue } from "../../ir/types.js";
import { describeMismatch, findMismatch } from "../compare.js";
import type { Rule } from "./rule.js";

export const defaultsFitTheirInputs: Rule = ({ workflow: { inputs }, diagnostics }) => {
  for (const [schema, span] of inputs.spans?.defaults ?? []) {
    const value = schema.default ?? null;
    const wanted = typeOfSchema(schema);
    const mismatch = findMismatch(typeOfValue(value), wanted, "assignable");
    const found = JSON.stringify(value);
    const broken = brokenConstraint(value, schema);
    if (mismatch) {
      diagnostics.add("type-mismatch", span, {
        subject: "The default",
        expected: formatType(wanted),
        found,
        detail: describeMismatch(mismatch),
        help:
          value === null
            ? "For an input that may be absent, remove the default and put `?` after its name."
            : "Change the default or the type. A text that looks like a number needs quotes.",
      });
    } else if (broken) {
      diagnostics.add("invalid-value", span, {
        key: "default",
        expected: `within \`${broken}: ${schema[broken]}\``,
        found: `\`${found}\``,
        help: `Change the default or \`${broken}\`, or every run that leaves this input out is refused.`,
      });
    }
  }
};

/** The keywords that a type does not express. The script's validator has the last word on the rarer ones. */
function brokenConstraint(value: Json, schema: JsonSchema): string | undefined {
  const bound = (keyword: string) => Number(schema[keyword]);
  const outside = (size: number, least: string, most: string) =>
    size < bound(least) ? least : size > bound(most) ? most : undefined;
  if (Array.isArray(value)) return outside(value.length, "minItems", "maxItems");
  if (typeof value === "string") {
    if (typeof schema.pattern === "string" && !new RegExp(schema.pattern, "u").test(value)) return "pattern";
    return outside([...value].length, "minLength", "maxLength");
  }
  if (typeof value !== "number") return undefined;
  if (value <= bound("exclusiveMinimum")) return "exclusiveMinimum";
  return value >= bound("exclusiveMaximum") ? "exclusiveMaximum" : outside(value, "minimum", "maximum");
}
