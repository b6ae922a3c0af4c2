// Every key of the format, with what it takes, in either dialect.
import type { JsonSchema } from "../../ir/schema.js";
import { choice, count, flag, type Keys, list, mapping, mapValues, named, tagged } from "../shared/keys.js";
import { HOSTED_IN_FLOW, HOSTED_IN_STEP } from "./hosted.js";

export const VERSION = "0.1.0";
export const RECOVERY_MODES = ["reset", "inspect", "manual"] as const;
export const LONGEST_AGENT_TIMEOUT_MS = 3_600_000;
const LONGEST_LEASE_MS = 900_000;

/** The one back-off that there is, as the compiled dialect spells it out. */
export const BACKOFF = { initial_backoff_ms: 100, max_backoff_ms: 60_000, multiplier: 2, jitter_percent: 20 };

const PARTS = String.raw`(?!(.*/)?\.{0,2}(/|$))[^\0]+$`;
export const FOLDER = new RegExp(`^${PARTS}`, "s");
export const SURFACE = new RegExp(`^(/|[a-zA-Z][\\w+.-]*://)?${PARTS}`, "s");
export const CONVERSATION_ID = /^[A-Za-z0-9][\w.:-]{0,199}$/;
export const RATE = /^\$\d+(\.\d{1,6})?\/(run|day)$/;
export const WALLCLOCK = /^\d+(ms|[smhd])$/;
export const DECIMAL = /^\d+(\.\d+)?$/;
export const REGEX_FLAGS = /^(?!.*(.).*\1)[ims]*$/;

export const ONLY_AUTHORED = ["agents", "agent", "output"];

const NAME = { type: "string", minLength: 1 };
const text = (description: string): JsonSchema => ({ description, ...NAME });
const names = (description: string) => list(description, NAME);
const matching = (description: string, { source }: RegExp): JsonSchema => ({
  description,
  type: "string",
  pattern: source,
});
const path = (description: string) => list(description, { type: ["string", "integer"], minimum: 0 });
const schema = (description: string): JsonSchema => ({ description, type: ["object", "boolean"] });
const orEmpty = (of: JsonSchema): JsonSchema => ({ ...of, type: ["object", "null"] });
const hosted = (features: Record<string, string>): Keys =>
  mapValues(features, (needs) => ({ description: `Needs ${needs}, which only the hosted service has.` }));

const CLI = text("The agent CLI: `claude`, `codex`, `opencode`, `cursor`, or the path of a wrapper.");
const MODEL = text("The model, if not the CLI's default one.");
const IN_OUTPUT_AT = path("The part of the output to look in, in place of its text.");

const check = (description: string, keys: Keys, ...required: string[]) =>
  mapping(description, { type: { description }, ...keys }, ...required);

export const CHECKS = {
  exit_code: check("The command exits with 0.", { expect: choice("The exit code.", [0]) }),
  output_contains: check("The output contains a text.", { value: text("The text.") }, "value"),
  json_schema: check("The output fits a JSON Schema.", { schema: schema("The schema.") }, "schema"),
  regex_match: check(
    "A pattern is found in the output.",
    {
      pattern: text("The pattern, in RE2's syntax."),
      flags: matching("Some of `i`, `m` and `s`.", REGEX_FLAGS),
      in_output_at: IN_OUTPUT_AT,
    },
    "pattern",
  ),
  word_count_bounds: check("The output has so many words.", { min: count("The fewest."), max: count("The most.") }),
  references_input: check(
    "The output contains one of the step's inputs.",
    { input_key: text("A key of the step's `input`."), in_output_at: IN_OUTPUT_AT },
    "input_key",
  ),
  subprocess_gate: check(
    "A command exits with 0, given the output in `INPUT`.",
    { command: text("The command."), from_output: path("The part of the output to give it.") },
    "command",
  ),
  artifact_exists: check("The agent created or changed a file.", { path: text("The file.") }, "path"),
  steps_green: check(
    "Earlier commands recorded the exit code 0.",
    { ids: { ...names("Their steps."), minItems: 1, uniqueItems: true } },
    "ids",
  ),
};

export const COMPILED_CHECKS: Keys = {
  output_contains: text("A text that the output contains."),
  json_schema: schema("A JSON Schema that the output fits."),
};

export const BINDING = mapping(
  "A part of an earlier step's output.",
  { step: text("The step, which must declare a schema."), path: path("Field names and positions, outermost first.") },
  "step",
);

export const NAMED_AGENT = mapping("A CLI and a model.", { cli: CLI, model: MODEL }, "cli", "model");

export const SHORT_BUDGET_KEYS: Keys = {
  tokens: count("The most tokens."),
  dollars: { description: "The most dollars.", type: "number", minimum: 0 },
  wallclock: matching("The most time, as in `90s` or `10m`.", WALLCLOCK),
};

const SURFACES = mapping("What the step writes. Agents that name the same surface take turns.", {
  workspace: list("Workspaces.", mapping("A workspace.", { surface: matching("Its name.", SURFACE) }, "surface")),
  streams: list("Streams.", mapping("A stream.", { stream: text("Its name.") }, "stream")),
  external: list("Things outside the run.", matching("A name or an address.", SURFACE)),
});

const TRANSPORT_RETRIES = count("Further tries after a CLI was killed or timed out.");
const COMPILED_RETRY = mapping(
  "The back-off, which cannot be changed.",
  { ...mapValues(BACKOFF, (fixed) => choice("Fixed.", [fixed])), max_transport_retries: TRANSPORT_RETRIES },
  ...Object.keys(BACKOFF),
);

/** The flow and each type of step. The keys are written here in camelCase, and `spell` gives the dialect's spelling. */
export function definitionsIn(isCompiled: boolean, spell: (key: string) => string) {
  const inDialect = (description: string, keys: Keys, ...required: string[]) => {
    const own = Object.entries(keys).filter(([key]) => !(isCompiled && ONLY_AUTHORED.includes(key)));
    return mapping(description, Object.fromEntries(own.map(([key, takes]) => [spell(key), takes])), ...required);
  };
  const common: Keys = {
    id: text("A name that no other step has."),
    type: { description: "The kind of step." },
    dependsOn: names("The steps that must end first."),
    input: orEmpty(named("Values for the step. A command gets them in `$FLOWS_INPUT`.", BINDING)),
    verification: isCompiled ? mapping("What the output must pass.", COMPILED_CHECKS) : tagged("One check.", CHECKS),
    maxIterations: count("Attempts in all, for a step that misses its check.", 1),
    ...(isCompiled ? { retry: COMPILED_RETRY } : { transportRetries: TRANSPORT_RETRIES }),
    requirements: inDialect("Hints for placing the step on a machine. A script has only the one.", {
      execution: choice("Whether a person is at hand.", ["batch", "interactive"]),
      workspace: flag("It needs a workspace."),
      network: flag("It needs the network."),
      expectedDurationMs: count("How long it is likely to take.", 1),
      preference: choice("What matters most.", ["cost", "latency", "reliability", "balanced"]),
    }),
    ...hosted(HOSTED_IN_STEP),
  };
  const step = (description: string, keys: Keys, work: string) =>
    inDialect(description, { ...common, ...keys }, "id", work);
  const worker = { cli: CLI, model: MODEL, output: { description: "A JSON Schema for the answer.", type: "object" } };
  const steps = {
    deterministic: step(
      "A shell command.",
      {
        command: text("For `/bin/sh -c`."),
        timeoutMs: count("How long it may take.", 1),
        lease_ms: count("Another time limit. The smaller applies.", 1, LONGEST_LEASE_MS),
        onNonZero: choice("With `record`, any exit code is a result.", ["fail", "record"]),
      },
      "command",
    ),
    llm: step("One call of a CLI, without tools.", { prompt: text("The prompt."), ...worker }, "prompt"),
    agent: step(
      "A task for a coding agent.",
      {
        instruction: text("The task."),
        ...worker,
        agent: text("A key of the flow's `agents`."),
        timeoutMs: count("How long it may take.", 1, LONGEST_AGENT_TIMEOUT_MS),
        cwd: matching("The folder to work in, as a relative path.", FOLDER),
        recoveryMode: choice("What becomes of the files of an attempt that failed.", RECOVERY_MODES),
        permissions: inDialect("What the agent may touch.", {
          fileGlobs: names("The only files that it may change."),
          networkAllowlist: names("Hosts. No CLI can be held to these."),
          accessPreset: choice("With `readonly`, it may change no file.", ["readonly", "readwrite"]),
        }),
        surfaces: SURFACES,
        resume: matching("A claude or codex conversation to go on with.", CONVERSATION_ID),
        transport: choice("Only `direct` works without the hosted service.", ["direct", "relay", "broker"]),
      },
      "instruction",
    ),
  };
  const budget = inDialect("Limits for the run: a mapping, or dollars as in `$0.10/run`.", {
    ...SHORT_BUDGET_KEYS,
    maxTokensIn: count("The most input tokens."),
    maxTokensOut: count("The most output tokens."),
    maxTokens: count("The most tokens."),
    maxWallclockMs: count("The most time."),
    maxDollars: matching("The most dollars, as a decimal in quotes.", DECIMAL),
    window: choice("The limits are for each UTC day.", ["day"]),
    pricing: choice("Has no effect.", ["frozen"]),
  });
  const flow = inDialect(
    isCompiled ? "A Relayflows spec, as upstream compiles it." : "A Relayflows spec.",
    {
      version: choice("The format's version.", [VERSION]),
      name: text("The flow's name, if not the file's."),
      description: { description: "Describes the script in `--help`.", type: "string" },
      cli: CLI,
      agents: orEmpty(named("Names for pairs of a CLI and a model.", NAMED_AGENT)),
      steps: { ...list("The steps. Only what each depends on orders them.", tagged("A step.", steps)), minItems: 1 },
      budget: { ...budget, type: ["object", "string"], pattern: RATE.source },
      ...hosted(HOSTED_IN_FLOW),
    },
    "version",
    "steps",
  );
  return { flow, steps };
}

export const CONFIG = mapping("A Relayflows project's `flows.json`.", {
  cli: CLI,
  models: { ...names("The only models that may be named."), uniqueItems: true },
  executors: names("Programs for the hosted service's triggers."),
  mcp: orEmpty(named("MCP servers.", {})),
  plugins: names("Plugins of the hosted service."),
  deploy: mapping("Where the hosted service is given the flows.", { bucket: text("The bucket.") }, "bucket"),
});
