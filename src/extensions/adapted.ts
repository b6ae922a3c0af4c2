// The results of MCP and Composio tools.
import type { ToolUse } from "../../runtime-lib/extensions/foreign-tools.js";
import type { Shape } from "../ir/extensions.js";
import { fieldOf } from "../ir/members.js";
import { type Schema, schemaOfType } from "../ir/schema.js";
import { ANY, arrayOf, BOOLEAN, objectOf, type Type } from "../ir/types.js";

export const shapeOf = (type: Type): Shape => ({ type, json: schemaOfType(type) });

export const ENVELOPE = shapeOf(objectOf({ content: arrayOf(ANY), isError: BOOLEAN, raw: ANY }));

/** Workflows written for the envelope go on getting it when a server learns to give structured results. */
function asksForEnvelope({ type }: Schema): boolean {
  if (type.kind !== "object" || type.fields.size === 0) return false;
  return !type.fields.has("content") || type.fields.get("content")?.type.kind === "array"
    ? [...type.fields.keys()].every((name) => fieldOf(ENVELOPE.type, name))
    : false;
}

/** `declared` is the tool's own output schema, and `isKnown` whether it could be told that there is none. */
export function resultOfMcpTool(
  out: Schema | undefined,
  declared: Shape | undefined,
  isKnown: boolean,
): Pick<ToolUse, "wants"> & { output?: Shape } {
  const fields = out?.type.kind === "object" ? [...out.type.fields.keys()] : [];
  const isDeclared =
    declared &&
    fields.every((name) => fieldOf(declared.type, name)?.type.kind === fieldOf(out?.type ?? ANY, name)?.type.kind);
  if (out && asksForEnvelope(out) && !isDeclared) return { wants: "envelope", output: ENVELOPE };
  if (declared) return { wants: "structured", output: declared };
  if (isKnown) return { wants: "envelope", output: ENVELOPE };
  return fields.length > 0 ? { wants: "structured" } : {};
}
