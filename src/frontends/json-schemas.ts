// The JSON Schemas that the package ships, made of the tables that the frontends read by.
import type { JsonSchema } from "../ir/schema.js";
import { workflowSchema } from "./flowai/keys.js";
import { specSchema } from "./relayflows/dialect.js";
import { CONFIG } from "./relayflows/keys.js";
import { WORKFLOW } from "./runner/keys.js";

const SCHEMAS: Record<string, () => JsonSchema> = {
  flowai: workflowSchema,
  runner: () => WORKFLOW,
  relayflows: specSchema,
  "relayflows-config": () => CONFIG,
};

/** The newest draft that the editors' YAML and JSON servers all support in full. */
const DRAFT = "http://json-schema.org/draft-07/schema#";

/** The text of each schema's file, by its name. */
export const jsonSchemas = (): Map<string, string> =>
  new Map(
    Object.entries(SCHEMAS).map(([name, make]) => [name, JSON.stringify({ $schema: DRAFT, ...make() }, null, 2)]),
  );
