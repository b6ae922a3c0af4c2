import type { InputSpec } from "../../runtime-lib/workflow.js";
import { findMismatch } from "../check/compare.js";
import { formatType } from "../ir/format-type.js";
import { fieldOf } from "../ir/members.js";
import { ANY, STRING, type Type } from "../ir/types.js";
import type { Workflow } from "../ir/workflow.js";

/** The inputs as a command line takes them. */
export function inputSpecs({ inputs }: Workflow): InputSpec[] {
  return Object.entries(inputs.json.properties ?? {}).map(([name, schema]) => {
    const type = fieldOf(inputs.type, name)?.type ?? ANY;
    const required = inputs.json.required?.includes(name) ?? false;
    return {
      name,
      type: formatType(type),
      flag: flagKind(type),
      required,
      default: schema.default,
      description: schema.description,
    };
  });
}

function flagKind(type: Type): InputSpec["flag"] {
  const isText = (inner: Type) => inner.kind !== "any" && !findMismatch(inner, STRING, "assignable");
  if (type.kind === "array") return isText(type.item) ? "texts" : "list";
  return type.kind === "boolean" ? "boolean" : isText(type) ? "text" : "json";
}
