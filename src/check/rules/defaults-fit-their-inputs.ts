import { formatType } from "../../ir/format-type.js";
import { typeOfValue } from "../../ir/types.js";
import { describeMismatch, findMismatch } from "../compare.js";
import { fieldOf } from "../members.js";
import type { Rule } from "./rule.js";

export const defaultsFitTheirInputs: Rule = ({ workflow: { inputs }, diagnostics }) => {
  for (const [name, schema] of Object.entries(inputs.json.properties ?? {})) {
    const wanted = fieldOf(inputs.type, name)?.type;
    const mismatch =
      wanted && schema.default !== undefined && findMismatch(typeOfValue(schema.default), wanted, "assignable");
    if (!mismatch) continue;
    diagnostics.add("type-mismatch", inputs.fieldSpans?.get(name) ?? inputs.span, {
      subject: `The default of \`${name}\``,
      expected: formatType(wanted),
      found: JSON.stringify(schema.default),
      detail: describeMismatch(mismatch),
      help: "Change the default or the type. A text that looks like a number needs quotes.",
    });
  }
};
