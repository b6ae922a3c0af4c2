// Every key of the format, with what it takes.
import { PERMISSION_MODES } from "../../ir/agent.js";
import type { JsonSchema } from "../../ir/schema.js";
import { choice, count, flag, type Keys, list, type MappingSchema, mapping, named, tagged } from "../shared/keys.js";

export const VERSION = "1";
export const RUNTIMES = ["claude", "opencode", "cursor", "codex"] as const;
export const EFFORTS = ["minimal", "low", "medium", "high"];
export const ON_ERROR = ["fail", "continue"] as const;
export const RUN_ON = ["always", "success", "failure"] as const;
/** Node's timers hold no more. */
export const LONGEST_SECONDS = 24 * 86_400;
/** By convention, these keys are where a YAML file keeps its anchors. */
export const EXTENSION_KEY = /^x-/;

/** Keys of older versions, each with what to do instead. */
export type Obsolete = Record<string, string>;

const OBSOLETE_IN_DEFAULTS = { claude_args: "Give the flags in `runtime_args`, or set `permission_mode`." };
export const OBSOLETE = {
  defaults: OBSOLETE_IN_DEFAULTS,
  hitl: { issue_source: "Write `artifact_source`.", bot_login: "Write `exclude_login`." },
  node: {
    ...OBSOLETE_IN_DEFAULTS,
    task_template: 'Put the task in `prompt`, and a role file in `system_prompt` as `{{file("path")}}`.',
    body: "Declare the loop's nodes under its own `nodes`.",
  },
} satisfies Record<string, Obsolete>;

/** A number or a boolean counts as it was written. */
const TEXT = { type: ["string", "number", "boolean"] };
/** A text that YAML must read as one, too. */
const QUOTED = { type: "string" };

/** A key with nothing after it counts as absent. */
const orEmpty = (schema: JsonSchema): JsonSchema => ({ ...schema, type: [schema.type ?? [], "null"].flat() });
const needed = (description: string): JsonSchema => ({ description, ...TEXT });
const text = (description: string) => orEmpty(needed(description));
const texts = (description: string, item: JsonSchema = TEXT) => orEmpty(list(description, item));
const variables = (description: string) => orEmpty(named(description, orEmpty(TEXT)));
const seconds = (description: string, minimum = 0): JsonSchema => ({
  description,
  type: "number",
  minimum,
  maximum: LONGEST_SECONDS,
});

const allowing = (obsolete: Obsolete, schema: MappingSchema): MappingSchema => ({
  ...schema,
  patternProperties: Object.fromEntries(
    Object.entries(obsolete).map(([key, help]) => [`^${key}$`, { deprecated: true, description: help }]),
  ),
});

export const SETTING_KEYS: Keys = {
  max_continuations: count("How often the agent may go on after a missed rule."),
  timeout_seconds: seconds("How long the node may take.", 0.001),
  on_error: choice("Whether the run goes on after the node has failed.", ON_ERROR),
  max_retries: count("Further calls of an agent after one that failed."),
  retry_delay_seconds: seconds("The wait before such a call."),
};

const CASCADING_KEYS: Keys = {
  runtime: choice("The agent CLI.", RUNTIMES),
  runtime_args: orEmpty(named("Flags for the CLI. `null` takes back an inherited one.", orEmpty(QUOTED))),
  permission_mode: choice("What the agent may do without asking.", PERMISSION_MODES),
  model: text("The model, if not the CLI's default one."),
  effort: choice("How hard the model thinks.", EFFORTS),
  budget: orEmpty(
    mapping("Limits for each agent node.", {
      max_usd: { description: "The most dollars.", type: "number", exclusiveMinimum: 0 },
      max_turns: count("The most turns.", 1),
    }),
  ),
  allowed_tools: texts("The only tools that the agent gets."),
  disallowed_tools: texts("Tools that the agent does not get."),
};

const HITL_KEYS: Keys = {
  ask_script: needed("The script that passes a question to a person."),
  check_script: needed("The script that fetches the reply."),
  artifact_source: text("A path that both scripts are given."),
  poll_interval: seconds("Seconds between two looks for the reply."),
  timeout: seconds("Seconds to wait for the reply.", 0.001),
  exclude_login: text("An account whose comments are no reply."),
};

const DEFAULTS_KEYS: Keys = {
  worktree_disabled: flag("Work in the project itself, and not in a git worktree."),
  max_parallel: count("How many nodes may run at once."),
  prepare_command: text("A command to run before the first node."),
  on_failure_script: text("A script to run when the run has failed."),
  memory_paths: texts("Globs of files that an agent must not leave uncommitted."),
  hitl: orEmpty(
    allowing(OBSOLETE.hitl, mapping("How an agent asks a person.", HITL_KEYS, "ask_script", "check_script")),
  ),
  ...CASCADING_KEYS,
  ...SETTING_KEYS,
};

const rule = (description: string, keys: Keys = {}, ...required: string[]) =>
  mapping(
    description,
    { type: { description }, path: needed("The file or, for `custom_script`, the command."), ...keys },
    "path",
    ...required,
  );

export const RULES = {
  file_exists: rule("The file exists."),
  file_not_empty: rule("The file has something in it."),
  contains_section: rule("The file has a heading.", { value: needed("The heading.") }, "value"),
  frontmatter_field: rule(
    "The file's frontmatter has a field.",
    { field: needed("The field's name."), allowed: texts("The values that it may have.") },
    "field",
  ),
  artifact: rule("The file has headings and frontmatter fields.", {
    sections: texts("The headings.", QUOTED),
    fields: texts("The fields' names."),
  }),
  custom_script: rule("A command exits with 0."),
};

const COMMON_KEYS: Keys = {
  type: { description: "The kind of node." },
  label: needed("What the node does, for people."),
  inputs: texts("The nodes that must end first. `{{input.ID}}` is the folder of each.", QUOTED),
  phase: text("A folder of the run's, in which the node has its own."),
  run_on: choice("Runs the node after all others, on this outcome.", RUN_ON),
  run_always: flag("The same as `run_on: always`."),
  before: text("A command to run before the node."),
  after: text("A command to run after the node has passed."),
  settings: orEmpty(mapping("Limits in place of those in `defaults`.", SETTING_KEYS)),
  validate: texts("Rules that the node's work must pass.", tagged("A rule.", RULES)),
  env: variables("Variables for this node, which win over all others."),
};

const nodes = (description: string) => ({ ...named(description, { $ref: "#/definitions/node" }), minProperties: 1 });

const node = (description: string, keys: Keys, ...required: string[]) =>
  allowing(OBSOLETE.node, mapping(description, { ...COMMON_KEYS, ...keys }, "label", ...required));

export const NODES = {
  agent: node(
    "A task for a coding agent.",
    {
      prompt: needed("The task."),
      system_prompt: text("Added to the agent's system prompt."),
      agent: text("One of the CLI's own named agents."),
      allowed_paths: texts("Globs of the only files that the agent may change."),
      memory_commit_deferred: flag("A later node commits the `memory_paths`."),
      ...CASCADING_KEYS,
    },
    "prompt",
  ),
  loop: node(
    "Nodes that repeat until one gives the exit value.",
    {
      nodes: nodes("The loop's body."),
      condition_node: { description: "The node of the body that decides.", ...QUOTED },
      condition_field: { description: "The frontmatter field that it decides with.", ...QUOTED },
      exit_value: { description: "The value that ends the loop.", ...QUOTED },
      max_iterations: count("The most rounds.", 1),
      ...CASCADING_KEYS,
    },
    ...["nodes", "condition_node", "condition_field", "exit_value"],
  ),
  merge: node("Copies the folders of its inputs into its own.", {
    merge_strategy: choice("How the folders are merged.", ["copy_all"]),
  }),
  human: node(
    "A question for a person.",
    {
      question: needed("The question."),
      options: texts("The answers to choose from."),
      abort_on: texts("Answers that fail the run."),
    },
    "question",
  ),
};

/** The keys of one of `kinds` or, while it is unknown which, those of all. */
export function keysOfKind<Kind extends string>(kinds: Record<Kind, MappingSchema>, kind: Kind | undefined): Keys {
  if (kind) return kinds[kind].properties;
  return Object.assign({}, ...Object.values<MappingSchema>(kinds).map(({ properties }) => properties));
}

export const TOP_KEYS: Keys = {
  name: needed("The workflow's name."),
  version: choice("The format's version, in quotes.", [VERSION]),
  defaults: orEmpty(allowing(OBSOLETE.defaults, mapping("What holds for the run and every node.", DEFAULTS_KEYS))),
  env: variables("Defaults for the variables that commands and agents get."),
  nodes: nodes("The nodes, each under its ID."),
  phases: orEmpty(named("Folders of the run's, each with the nodes that have theirs in it.", list("Nodes.", QUOTED))),
};

export const workflowSchema = (): JsonSchema => ({
  ...mapping("A flowai workflow.", TOP_KEYS, "name", "version", "nodes"),
  patternProperties: { [EXTENSION_KEY.source]: {} },
  definitions: { node: tagged("A node.", NODES) },
});
