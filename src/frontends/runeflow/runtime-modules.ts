// Runtime modules come from runeflow, and see a workflow in its words.
import type { JsonSchema } from "../../ir/schema.js";
import type { Step } from "../../ir/workflow.js";
import { writeSchema } from "./write/schemas.js";

/** The packages that a module may import, by the part of wfc that stands in for each. */
export const STAND_INS = { extensions: ["runeflow"], registry: ["runeflow-registry"] };

const KINDS: Partial<Record<Step["kind"], string>> = { shell: "cli", gate: "human_input", sequence: "loop" };

export const kindForModule = ({ kind }: Step): string => KINDS[kind] ?? kind;

export const schemaForModule = (schema: JsonSchema): unknown =>
  JSON.parse(JSON.stringify(writeSchema(schema), (_, part) => (part instanceof Map ? Object.fromEntries(part) : part)));
