import { mapSchemas } from "../../src/ir/schema.js";
import { partsOfCommand, partsOfText } from "../../src/ir/texts.js";

const PLACES = ["span", "spans", "origin", "hasGaps"];

/** The IR without what only says where or how something was written, so that two spellings of it compare equal. */
export function plainIr(node) {
  if (Array.isArray(node)) return node.map(plainIr);
  if (typeof node !== "object" || node === null) return node;
  if (node.span && node.json && node.type) return { json: mapSchemas(node.json, withoutEmptyRequired) };
  if (node.text?.span && node.placeholders) return { command: plainParts(partsOfCommand(node).flatMap(openPath)) };
  if (node.span && (node.kind === "template" || (node.kind === "literal" && typeof node.value === "string")))
    return { text: plainParts(partsOfText(node)) };
  // Its path is from the file that names it.
  if (node.kind === "file" && node.content !== undefined) return { included: node.content };
  const ignored = node.kind === "call" ? [...PLACES, "path"] : PLACES;
  const entries = Object.entries(node).filter(([key, value]) => value !== undefined && !ignored.includes(key));
  return Object.fromEntries(entries.map(([key, value]) => [key, plainIr(value)]));
}

const withoutEmptyRequired = ({ required, ...rest }) => (required?.length ? { required, ...rest } : rest);

const openPath = (part) => (part.kind === "template" && part.parts[0]?.kind === "run" ? part.parts : part);

const plainParts = (parts) => plainIr(partsOfText({ kind: "template", parts, span: undefined }));
