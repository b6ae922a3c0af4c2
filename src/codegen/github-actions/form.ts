// The form of `workflow_dispatch`: a field for each input, and those that continue a run.
import { INPUT_META } from "../../../runtime-lib/flow/input.js";
import { flagOf, longFlagOf } from "../../../runtime-lib/script/flags.js";
import { text } from "../../../runtime-lib/values.js";
import type { InputSpec } from "../../../runtime-lib/workflow.js";
import { fieldOf } from "../../ir/members.js";
import { ANY, membersOf, type Type } from "../../ir/types.js";
import { inputSpecs } from "../input-specs.js";
import type { Subject } from "../target.js";
import { isPlain, plain } from "./expressions.js";

/** The first option of a choice without a default. GitHub would pick one otherwise. */
export const NOT_SET = "(not set)";

export const CONTROLS = {
  run_id: { type: "string", description: "To continue a run: its ID. The fields above are then ignored." },
  answer: { type: "string", description: "For a waiting gate: PATH=VALUE, one a line" },
  flags: { type: "string", description: "More of the script's flags, such as --budget 5 or --rerun PATH" },
  force: {
    type: "boolean",
    description: "Continue although a job was lost, whose steps may then repeat",
    default: false,
  },
};

const MOST_FIELDS = 25;
export const MOST_INPUTS = MOST_FIELDS - Object.keys(CONTROLS).length;

export interface Field {
  input: InputSpec;
  /** Its name in the form. */
  name: string;
  /** The variable that carries its text to the script, and the script's flag for it. */
  variable: string;
  flag: string;
  /** It has to be filled in for a new run. */
  isNeeded: boolean;
  declaration: { description: string; type: string; options?: string[]; default?: unknown };
}

export function fieldsOf(subject: Subject): Field[] {
  if ("authored" in subject) {
    return INPUT_META.inputs.map((input) => fieldFor({ ...input, description: "The flow's input." }, ANY));
  }
  const { workflow } = subject;
  return inputSpecs(workflow).map((input) =>
    fieldFor(input, fieldOf(workflow.inputs.type, input.name)?.type ?? ANY, workflow.promptIsInput),
  );
}

function fieldFor(input: InputSpec, type: Type, promptIsInput?: boolean): Field {
  const spelled = input.name.replace(/[^\w-]/g, "_");
  const name =
    /^[a-z_]/i.test(spelled) && !Object.hasOwn(CONTROLS, spelled.toLowerCase()) ? spelled : `input_${spelled}`;
  const isNeeded = input.required && input.default === undefined;
  const shape = shapeOf(input, type);
  // No field is `required` to GitHub, which would ask for it again to continue a run. The script refuses to do without.
  const notes = [isNeeded && "required", shape.type === "string" && input.flag !== "text" && "JSON"].filter(Boolean);
  const description = plain(`${input.description ?? input.name} ${notes.length > 0 ? `(${notes.join(", ")})` : ""}`);
  return {
    input,
    name,
    variable: `WFC_INPUT_${name.replaceAll("-", "_").toUpperCase()}`,
    flag: flagOf(input.name, { promptIsInput }) ?? longFlagOf(input.name),
    isNeeded,
    declaration: { description, ...shape },
  };
}

function shapeOf(input: InputSpec, type: Type): Omit<Field["declaration"], "description"> {
  const { flag, required, default: given } = input;
  const spell = (value: unknown) => (flag === "text" ? text(value) : JSON.stringify(value));
  // The script has the default too, and applies it to a field that is left empty.
  const fallback = given != null && isPlain(spell(given)) ? spell(given) : undefined;
  // A checkbox cannot be left empty.
  if (flag === "boolean" && (required || fallback)) return { type: "boolean", default: given === true };
  const members = membersOf(type);
  const options =
    flag === "boolean"
      ? ["true", "false"]
      : members.flatMap((member) => (member.kind === "literal" ? spell(member.value) : []));
  const isChoice = flag === "boolean" || options.length === members.length;
  if (isChoice && options.every((option) => option && option !== NOT_SET && isPlain(option)))
    return { type: "choice", options: fallback ? options : [NOT_SET, ...options], default: fallback ?? NOT_SET };
  if (type.kind === "number") return { type: "number", default: given ?? undefined };
  return { type: "string", default: fallback || undefined };
}
