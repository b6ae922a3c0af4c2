// The first pass over the nodes: which there are, and where. A node may name one that is declared after it.
import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import type { Name } from "../../ir/source.js";
import type { Cleanup } from "../../ir/workflow.js";
import type { Pair } from "../shared/tree.js";
import { keysOfKind, NODES, OBSOLETE, RUN_ON, SETTING_KEYS } from "./keys.js";
import { Section } from "./section.js";

type NodeType = keyof typeof NODES;
const TYPES = Object.keys(NODES) as NodeType[];

export interface FlowNode {
  name: Name;
  /** Absent after a mistake. */
  type: NodeType | undefined;
  fields: Section;
  loop: FlowNode | undefined;
  body: Map<string, FlowNode>;
  /** Makes it a post node. */
  runOn?: Cleanup["on"];
}

export const withBodies = (nodes: Map<string, FlowNode>): FlowNode[] =>
  [...nodes.values()].flatMap((node) => [node, ...withBodies(node.body)]);

/** The `nodes` of the workflow, or of a loop. */
export function outline(owner: Section, loop?: FlowNode): Map<string, FlowNode> {
  const declared = owner.required("nodes", "{ write: { type: agent, label: Write, prompt: Write it. } }");
  if (declared.kind === "list")
    owner.reject("nodes", declared, "a mapping", "Write each node under its ID, with no `-`.");
  const pairs = declared.kind === "list" ? undefined : owner.entries("nodes", declared);
  if (pairs?.length === 0)
    owner.diagnostics.add("format-rule", declared.span, { message: "`nodes` is empty.", help: "Declare a node." });
  return new Map(pairs?.map((pair) => [pair.key.text, declare(pair, owner, loop)]));
}

function declare({ key: name, value }: Pair, owner: Section, loop: FlowNode | undefined): FlowNode {
  const { diagnostics } = owner;
  if (value.kind !== "mapping") {
    owner.reject(name.text, value, "a mapping", "Give it a `type` and a `label`.");
    const fields = new Section([], { owner: "", keys: [], span: name.span, hasGaps: true }, diagnostics);
    return { name, type: undefined, fields, loop, body: new Map() };
  }
  const fields = open(name, value.pairs, diagnostics);
  const type = fields.required("type", "agent").kind === "invalid" ? undefined : fields.choice("type", TYPES);
  const node: FlowNode = { name, type, fields, loop, body: new Map(), runOn: readRunOn(fields, loop) };
  const listed = value.pairs.find(({ key }) => key.text === "body");
  if (type === "loop" && listed && !fields.has("nodes")) {
    diagnostics.add("obsolete-format", name.span, {
      message: `The loop \`${name.text}\` lists its \`body\`, as older versions of flowai did, and has no \`nodes\`.`,
      help: "Move the nodes that it lists under the loop's own `nodes`.",
    });
  } else if (type === "loop" || fields.has("nodes")) node.body = outline(fields, node);
  return node;
}

/** The keys that a node takes depend on its type. While that is unknown, those of every type pass. */
function open(name: Name, pairs: Pair[], diagnostics: Diagnostics): Section {
  const written = pairs.find(({ key }) => key.text === "type")?.value;
  const type = TYPES.find((known) => written?.kind === "scalar" && written.value === known);
  const owner = `the ${type ? `${type} ` : ""}node \`${name.text}\``;
  const reportOther = ({ text: key, span }: Name) => {
    const help = homeOf(key);
    if (help) diagnostics.add("misplaced-key", span, { key, owner, help });
    return help !== undefined;
  };
  const keys = keysOfKind(NODES, type);
  return new Section(pairs, { owner, keys, span: name.span, reportOther, obsolete: OBSOLETE.node }, diagnostics);
}

function homeOf(key: string): string | undefined {
  if (Object.hasOwn(SETTING_KEYS, key)) return "Move it under the node's `settings`.";
  const types = TYPES.filter((type) => Object.hasOwn(keysOfKind(NODES, type), key));
  return types.length > 0 ? `It is for ${types.join(" and ")} nodes.` : undefined;
}

function readRunOn(fields: Section, loop: FlowNode | undefined): FlowNode["runOn"] {
  const isAlways = fields.boolean("run_always");
  if (!loop) return fields.choice("run_on", RUN_ON) ?? (isAlways ? "always" : undefined);
  for (const key of isAlways ? ["run_on", "run_always"] : ["run_on"])
    fields.forbid(key, "a loop's body", `Put it on \`${loop.name.text}\`, or move this node out of the loop.`);
  return undefined;
}
