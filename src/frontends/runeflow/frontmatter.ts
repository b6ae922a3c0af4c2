import { basename } from "node:path";
import { nearest } from "../../../runtime-lib/nearest.js";
import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import type { Connections } from "../../ir/extensions.js";
import type { Schema } from "../../ir/schema.js";
import { type Source, startOf } from "../../ir/source.js";
import { objectOf } from "../../ir/types.js";
import type { Budget, RunSettings, Workflow } from "../../ir/workflow.js";
import { Fields, mentionKeys } from "../shared/fields.js";
import { pairsOf } from "../shared/lookup.js";
import type { Region } from "../shared/region.js";
import { readFields } from "../shared/schemas.js";
import { isEmpty, type Pair, toJson } from "../shared/tree.js";
import { parseYaml } from "../shared/yaml.js";
import { readConnections } from "./connections.js";
import { RUN_KEYS, readRunSettings } from "./run-settings.js";

const KEYS = [
  "name",
  "description",
  "version",
  "inputs",
  "outputs",
  "const",
  "llm",
  "secrets",
  "budget",
  "mcp_servers",
  "composio",
  "runeflow",
  ...RUN_KEYS,
];
/** Keys of agent skills, which the same file may be. */
const HARMLESS = [
  "license",
  "allowed-tools",
  "metadata",
  "compatibility",
  "argument-hint",
  "disable-model-invocation",
  "user-invocable",
  "when_to_use",
  "context",
  "agent",
  "hooks",
];

export const VARIABLE_NAME = /^[A-Za-z_]\w*$/;

export interface Frontmatter {
  settings: Pick<
    Workflow,
    "name" | "description" | "version" | "inputs" | "outputs" | "constants" | "secrets" | "budget"
  > &
    RunSettings &
    Connections;
  /** The defaults for model steps. */
  llm: Pair[];
  hasGaps: boolean;
}

export function readFrontmatter(source: Source, region: Region | undefined, diagnostics: Diagnostics): Frontmatter {
  const node = region && parseYaml(region, diagnostics);
  if (node && node.kind !== "mapping" && node.kind !== "invalid" && !isEmpty(node)) {
    diagnostics.add("invalid-yaml", node.span, { problem: "it is not a mapping", help: "Write `key: value` lines." });
  }
  const pairs = pairsOf(node).filter(({ key }) => !HARMLESS.includes(key.text));
  // Other tools' keys are welcome here, so only a near miss counts as a slip.
  const isOwn = ({ key }: Pair) => nearest(key.text, KEYS) !== undefined;
  for (const { key } of pairs.filter((pair) => !isOwn(pair)))
    diagnostics.add("ignored-key", key.span, { key: key.text });
  mentionKeys(pairs, KEYS, diagnostics);
  const span = startOf(source);
  const fields = new Fields(pairs.filter(isOwn), { owner: "the frontmatter", keys: KEYS, span }, diagnostics);

  const declared = (key: string, filled: boolean): Schema | undefined => {
    const entries = fields.entries(key);
    return entries?.length
      ? readFields({ kind: "mapping", pairs: entries, span: fields.keySpan(key) }, diagnostics, { filled })
      : undefined;
  };
  const isUnread = (key: string) => ["invalid", "list"].includes(fields.node(key)?.kind ?? "");
  const constants = fields.entries("const") ?? [];
  diagnostics.mentions?.constants.set(source, new Map(constants.map(({ key }) => [key.text, key.span])));
  const [description, version] = [fields.node("description"), fields.node("version")];
  const name = fields.string("name") ?? basename(source.path).replace(/(\.runeflow)?\.\w+$/, "");
  return {
    settings: {
      name,
      ...readRunSettings(fields, name),
      ...readConnections(fields),
      description: description && !isEmpty(description) ? fields.string("description") : undefined,
      version: version?.kind === "scalar" ? version.text.value : undefined,
      inputs: declared("inputs", true) ?? { json: { type: "object" }, type: objectOf({}), span },
      outputs: declared("outputs", false),
      constants: Object.fromEntries(constants.map(({ key, value }) => [key.text, toJson(value)])),
      secrets: readSecrets(fields),
      budget: readBudget(fields, { ofRun: true }),
    },
    llm: fields.entries("llm") ?? [],
    hasGaps: (node !== undefined && node.kind !== "mapping" && !isEmpty(node)) || ["inputs", "const"].some(isUnread),
  };
}

function readSecrets(fields: Fields): string[] {
  return (fields.list("secrets") ?? []).flatMap((item) => {
    if (item.kind === "scalar" && VARIABLE_NAME.test(item.text.value)) return item.text.value;
    return (
      fields.reject(
        "secrets",
        item,
        "a list of variable names",
        "Name the variables, as in `[NPM_TOKEN]`. Their values stay out of the file.",
      ) ?? []
    );
  });
}

export function readBudget(owner: Fields, { ofRun = false } = {}): Budget | undefined {
  const limits = [
    "max_usd",
    "max_tokens",
    "max_input_tokens",
    "max_output_tokens",
    "strict",
    ...(ofRun ? ["max_time"] : []),
  ];
  const fields = owner.nested("budget", [...limits, ...(ofRun ? ["per"] : [])]);
  if (!fields) return undefined;
  if (!limits.some((key) => fields.has(key))) fields.required("max_tokens", "100000");
  return {
    maxUsd: fields.number("max_usd", { whole: false }),
    maxTokens: fields.number("max_tokens"),
    maxInputTokens: fields.number("max_input_tokens"),
    maxOutputTokens: fields.number("max_output_tokens"),
    strict: fields.boolean("strict"),
    maxTimeMs: fields.duration("max_time", { min: 0 }),
    perDay: fields.choice("per", ["run", "day"]) === "day" || undefined,
  };
}
