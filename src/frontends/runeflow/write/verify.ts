import type { Verification } from "../../../ir/workflow.js";
import { unreachable } from "../../../support/unreachable.js";
import { unlessEmpty } from "../../shared/unless-empty.js";
import type { Keys } from "./layout.js";
import { writeSchema } from "./schemas.js";
import type { ValueWriter } from "./values.js";

export function writeVerification(check: Verification, values: ValueWriter): Keys {
  const subject = "subject" in check && check.subject ? values.expression(check.subject) : undefined;
  return { ...ownKeys(check, values), in: subject, label: check.label };
}

function ownKeys(check: Verification, values: ValueWriter): Keys {
  switch (check.kind) {
    case "contains":
      return { contains: values.text(check.text) };
    case "matches":
      return { matches: values.text(check.pattern), flags: check.flags || undefined };
    case "word-count":
      return { word_count: { min: check.min ?? (check.max === undefined ? 0 : undefined), max: check.max } };
    case "schema":
      return { schema: writeSchema(check.schema.json) };
    case "condition":
      return { if: values.expression(check.condition) };
    case "command":
      return { command: values.command(check.command) };
    case "file-exists":
      return { file_exists: values.text(check.path) };
    case "file-not-empty":
      return { file_not_empty: values.text(check.path) };
    case "wrote":
      return { wrote: values.text(check.path) };
    case "section":
      return { contains_section: { path: values.text(check.path), value: values.text(check.heading) } };
    case "frontmatter-field":
      return {
        frontmatter_field: { path: values.text(check.path), field: check.field, allowed: unlessEmpty(check.allowed) },
      };
    case "artifact": {
      const { path, sections, fields } = check;
      return { artifact: { path: values.text(path), sections: unlessEmpty(sections), fields: unlessEmpty(fields) } };
    }
    default:
      return unreachable(check);
  }
}
