import { text } from "../../../runtime-lib/values.js";
import { formatType } from "../../ir/format-type.js";
import { type JsonSchema, mapSchemas } from "../../ir/schema.js";
import { typeOfSchema } from "../../ir/type-of-schema.js";
import { type Json, typeOfValue } from "../../ir/types.js";
import { describeMismatch, findMismatch } from "../compare.js";
import type { Rule } from "./rule.js";

export const defaultsFitTheirInputs: Rule = async ({ workflow: { inputs }, diagnostics }) => {
  for (const [schema, span] of inputs.spans?.defaults ?? []) {
    const value = schema.default ?? null;
    const wanted = typeOfSchema(schema);
    const mismatch = findMismatch(typeOfValue(value), wanted, "assignable");
    const found = JSON.stringify(value);
    const broken = !mismatch && saysMoreThanAType(schema) && (await brokenConstraint(value, schema, inputs.json));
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
        expected: `within \`${broken.keyword}: ${broken.limit}\`${broken.at && ` at ${broken.at}`}`,
        found: `\`${found}\``,
        help: `Change the default or \`${broken.keyword}\`, or every run that leaves this input out is refused.`,
      });
    }
  }
};

const TYPE_KEYWORD = /^(type|enum|items|properties|required|default|title|description)$/;

/** Ajv takes as long to load as the rest of a check, so it is left alone where the type has said all. */
function saysMoreThanAType(schema: JsonSchema): boolean {
  let saysMore = false;
  mapSchemas(schema, (part) => {
    saysMore ||= Object.keys(part).some((keyword) => !TYPE_KEYWORD.test(keyword));
    saysMore ||= part.enum?.some((member) => typeof member === "object") ?? false;
    return part;
  });
  return saysMore;
}

/** What the script's own validator would say. `root` holds what `$ref`s point to. */
async function brokenConstraint(value: Json, schema: JsonSchema, root: JsonSchema) {
  const { ajvWith } = await import("../ajv.js");
  const whole = { ...root, $defs: { ...Object(root.$defs), "wfc-default": schema } };
  const ajv = ajvWith([{ name: "inputs", schema: whole, fillsDefaults: true }]);
  ajv.opts.verbose = true;
  const validate = ajv.getSchema("inputs#/$defs/wfc-default");
  // The last violation is the outermost, as `anyOf` after those of its members.
  const violation = validate?.(structuredClone(value)) ? undefined : validate?.errors?.at(-1);
  if (!violation) return undefined;
  const { keyword, schema: limit, instancePath: at } = violation;
  return { keyword, limit: text(limit), at };
}
