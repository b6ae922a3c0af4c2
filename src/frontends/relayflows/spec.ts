// A spec as one graph of steps.
import { basename } from "node:path";
import { isPlainPath, spellId } from "../../../runtime-lib/paths.js";
import type { Entry } from "../../ir/expressions.js";
import { type Source, startOf } from "../../ir/source.js";
import { typeOfSchema } from "../../ir/type-of-schema.js";
import type { Step, Workflow } from "../../ir/workflow.js";
import type { Loader } from "../loader.js";
import { childOf } from "../shared/lookup.js";
import { type Mapping, type Node, toJson } from "../shared/tree.js";
import { resultOf } from "./bindings.js";
import { readBudget } from "./budget.js";
import { readAgents, readCli } from "./clis.js";
import { readConfig } from "./config.js";
import { type Context, REPORTED } from "./context.js";
import { dialectOf } from "./dialect.js";
import { HOSTED_IN_FLOW, refuseHosted } from "./hosted.js";
import { VERSION } from "./keys.js";
import { mentionReferences } from "./mentions.js";
import { wholeOutput } from "./output.js";
import { readStep } from "./step.js";
import { StrictFields } from "./strict-fields.js";

/** A step holds its named agent's settings itself, and a script has only one machine to place it on. */
const IDLE_KEYS = ["agents", "requirements"];
const NO_INPUTS = { type: "object", properties: {} };

/** The format before this one, in spite of its version number. */
export function isObsolete(root: Mapping): boolean {
  if (childOf(root, "steps") || !childOf(root, "version")) return false;
  return childOf(root, "swarm") !== undefined || childOf(root, "workflows")?.kind === "list";
}

export function readSpec(root: Mapping, source: Source, loader: Loader): Workflow | undefined {
  const { diagnostics } = loader;
  const span = startOf(source);
  if (isObsolete(root))
    return void diagnostics.add("obsolete-format", childOf(root, "version")?.span ?? span, {
      message: "This looks like the older Relayflows format, version 1.0, with `swarm` and `workflows`.",
      help: `wfc reads \`version: '${VERSION}'\`, which has one list of \`steps\`, each with an \`id\` and a \`type\`.`,
    });

  const dialect = dialectOf(root);
  const fields = new StrictFields(root.pairs, { owner: "a flow", keys: dialect.flow.properties, span }, diagnostics);
  const version = fields.required("version", `'${VERSION}'`);
  if (toJson(version) !== VERSION) fields.reject("version", version, `\`${VERSION}\``);
  refuseHosted(fields, HOSTED_IN_FLOW);
  const config = readConfig(source, loader);
  const budget = readBudget(fields, dialect);
  const items = readItems(fields);
  const context: Context = {
    source,
    diagnostics,
    dialect,
    config,
    cli: readCli(fields, source) ?? (config.hasGaps ? REPORTED : config.cli),
    agents: readAgents(fields, source, config),
    limitsDollars: budget?.maxUsd !== undefined,
    ids: idsOf(items),
    earlier: new Map(),
  };
  const { steps, outputs } = readSteps(items, fields, context);
  for (const item of [root, ...items])
    if (item.kind === "mapping")
      loader.idleKeys.push(...item.pairs.flatMap(({ key }) => (IDLE_KEYS.includes(key.text) ? key : [])));
  if (diagnostics.mentions) mentionReferences(diagnostics.mentions, root, context);
  return {
    name: fields.name("name")?.text ?? basename(source.path).replace(/(\.flow)?\.\w+$/i, ""),
    description: fields.string("description"),
    span,
    inputs: { json: NO_INPUTS, type: typeOfSchema(NO_INPUTS), span },
    constants: {},
    secrets: [],
    budget,
    steps: [{ kind: "parallel", id: graphId(steps), span: fields.keySpan("steps"), steps }],
    cleanups: [],
    output: { kind: "object", entries: outputs, span },
    // A step without an id may be the one that others name.
    hasGaps: steps.length < items.length ? { declarations: true, flow: true } : undefined,
  };
}

function readItems(flow: StrictFields): Node[] {
  const list = flow.required("steps", "[{ id: greet, type: deterministic, command: echo hello }]");
  if (list.kind !== "list") return flow.reject("steps", list, "a list") ?? [];
  if (list.items.length === 0)
    flow.diagnostics.add("format-rule", list.span, {
      message: "A flow needs at least one step.",
      help: "Add one, as in `{ id: greet, type: deterministic, command: echo hello }`.",
    });
  return list.items;
}

function readSteps(items: Node[], flow: StrictFields, context: Context): { steps: Step[]; outputs: Entry[] } {
  const [steps, outputs]: [Step[], Entry[]] = [[], []];
  for (const item of items) {
    const read = item.kind === "mapping" ? readStep(item, context) : flow.reject("steps", item, "a list of mappings");
    if (!read?.id) continue;
    const { id, type, output, body } = read;
    steps.push({ id: context.ids.get(id.text) ?? id.text, span: id.span, ...body });
    context.earlier.set(id.text, { type, output });
    if (output) outputs.push({ key: id, value: wholeOutput(output, () => resultOf(id, context)) });
  }
  return { steps, outputs };
}

/** An id may be any text. One that would be misread as a step's path, as `a/b` beside `a`, is spelt another way. */
function idsOf(items: Node[]): Map<string, string> {
  const written = items.map((item) => childOf(item, "id")).map((id) => id && toJson(id));
  const ids = new Set(written.filter((id) => typeof id === "string"));
  return new Map(Array.from(ids, (id) => [id, isPlainPath(id, ids) ? id : spellId(id)]));
}

/** A name for the graph that no step has or asks for. */
function graphId(steps: Step[]): string {
  const taken = new Set(steps.flatMap(({ id, needs = [] }) => [id, ...needs.map(({ text }) => text)]));
  let id = "flow";
  while (taken.has(id)) id += "'";
  return id;
}
