import type { JsonSchema } from "../ir/schema.js";
import type { Json } from "../ir/types.js";
import { writeSchema } from "./runeflow/write/schemas.js";

/** A schema as a Markdown workflow would spell it, which is how a runtime module expects it. */
export const shorthandOf = (schema: JsonSchema): Json =>
  JSON.parse(JSON.stringify(writeSchema(schema), (_, part) => (part instanceof Map ? Object.fromEntries(part) : part)));
