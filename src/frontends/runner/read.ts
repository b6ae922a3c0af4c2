import { basename, extname } from "node:path";
import { nearest } from "../../../runtime-lib/nearest.js";
import { suggestion } from "../../diagnostics/define.js";
import { type Name, type Source, type Span, startOf } from "../../ir/source.js";
import type { Loader } from "../loader.js";
import { Fields, mentionKeys } from "../shared/fields.js";
import type { MappingSchema } from "../shared/keys.js";
import { isEmpty, type Mapping, type Node } from "../shared/tree.js";
import { STEP, UNUSED, WORKFLOW } from "./keys.js";
import { readSkill, type Skill } from "./skills.js";

export interface Definition {
  /** The file's name, which is what runs and checkpoints go by. */
  name: string;
  description?: string;
  span: Span;
  turns: Turn[];
}

/** One of the file's steps. */
export interface Turn {
  id: Name;
  prompt: Name;
  label?: string;
  skill?: Skill;
  mayCommit: boolean;
}

export function readDefinition(root: Mapping, source: Source, loader: Loader): Definition {
  const fields = fieldsOf(root, "a workflow", WORKFLOW, loader);
  const list = fields.required("steps", '[{ "id": "plan", "prompt": "Write a plan." }]');
  const items = list.kind === "list" ? list.items : [];
  if (list.kind !== "list") fields.reject("steps", list, "a list");
  else if (items.length === 0)
    loader.diagnostics.add("format-rule", list.span, {
      message: "A workflow needs at least one step.",
      help: 'Add one, as in `{ "id": "plan", "prompt": "Write a plan." }`.',
    });
  const readItem = (item: Node) =>
    item.kind === "mapping" ? readTurn(item, source, loader) : fields.reject("steps", item, "a list of objects");
  return {
    name: basename(source.path, extname(source.path)),
    description: firstText(fields, "description", "goal", "name"),
    span: startOf(source),
    turns: items.flatMap((item) => readItem(item) ?? []),
  };
}

function readTurn(mapping: Mapping, source: Source, loader: Loader): Turn | undefined {
  const fields = fieldsOf(mapping, "a step", STEP, loader);
  const id = requiredText(fields, "id", '"plan"');
  const prompt = requiredText(fields, "prompt", '"Write a plan."');
  const skillName = isGiven(fields, "skill") ? fields.name("skill") : undefined;
  const skill = skillName?.text ? readSkill(skillName, source, loader) : undefined;
  const mayCommit = !(isGiven(fields, "no_commit") && fields.boolean("no_commit"));
  const label = firstText(fields, "name", "title");
  // A step without a prompt stays, so that its id still counts among those that must differ.
  return id && { id, prompt: prompt ?? { text: "", span: mapping.span }, label, skill, mayCommit };
}

/** These files are mostly written by models, so an unknown key only warns, unless it is a required one misspelt. */
function fieldsOf(
  { pairs, span }: Mapping,
  owner: string,
  definition: MappingSchema,
  { diagnostics, idleKeys }: Loader,
): Fields {
  const { properties, required } = definition;
  const keys = Object.keys(properties);
  mentionKeys(pairs, properties, diagnostics);
  const absent = keys.filter((known) => !pairs.some(({ key }) => key.text === known));
  const kept = pairs.filter(({ key }) => {
    if (properties[key.text] === UNUSED) idleKeys.push(key);
    if (keys.includes(key.text)) return true;
    const meant = nearest(key.text, absent);
    if (meant !== undefined && required.includes(meant)) return true;
    diagnostics.add("format-advice", key.span, {
      message: `\`${key.text}\` is not a key of ${owner}, and has no effect.`,
      help: meant === undefined ? "Remove it." : suggestion(meant),
    });
    return false;
  });
  return new Fields(kept, { owner, keys: properties, span }, diagnostics);
}

/** `null` stands for an absent key. */
function isGiven(fields: Fields, key: string): boolean {
  const node = fields.node(key);
  return node !== undefined && !isEmpty(node);
}

function firstText(fields: Fields, ...keys: string[]): string | undefined {
  return keys.map((key) => (isGiven(fields, key) ? fields.string(key) : undefined)).find(Boolean);
}

function requiredText(fields: Fields, key: string, sample: string): Name | undefined {
  const node = fields.required(key, sample);
  const scalar = fields.scalar(key, "a text", node);
  if (scalar?.text.value.trim() === "") return fields.reject(key, node, "a text with something in it");
  return scalar && { text: scalar.text.value, span: scalar.span };
}
