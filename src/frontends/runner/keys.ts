// Every key of the format, with what it takes.
import type { JsonSchema } from "../../ir/schema.js";
import { list, mapping } from "../shared/keys.js";

/** A number or a boolean counts as it was written, and `null` as an absent key. */
const needed = (description: string): JsonSchema => ({
  description,
  type: ["string", "number", "boolean"],
  pattern: "\\S",
});
const text = (description: string): JsonSchema => ({ description, type: ["string", "number", "boolean", "null"] });
export const UNUSED = { description: "Has no effect." };

export const STEP = mapping(
  "One turn of the agent.",
  {
    id: needed("A name that no other step has."),
    prompt: needed("The task."),
    skill: text("A folder in `skills/`, whose `SKILL.md` the agent follows."),
    no_commit: { description: "Skips this step's commit and push.", type: ["boolean", "null"] },
    name: text("A label."),
    title: text("A label, if there is no `name`."),
    outputPath: UNUSED,
    executor: UNUSED,
  },
  "id",
  "prompt",
);

export const WORKFLOW = mapping(
  "A workflow-runner workflow.",
  {
    steps: { ...list("The steps, in order.", STEP), minItems: 1 },
    name: text("Describes the script, if there is no `description` or `goal`."),
    description: text("Describes the script in `--help`."),
    goal: text("Describes the script, if there is no `description`."),
    id: UNUSED,
    $schema: { description: "The JSON Schema for an editor to use." },
  },
  "steps",
);
