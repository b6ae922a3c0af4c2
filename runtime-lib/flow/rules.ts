// What each call takes. A run holds every call to these rules, and the compiler those values that it can see.
import { didYouMean } from "../nearest.js";
import { isRecord } from "../values.js";
import { type FailureKind, FlowError } from "./failures.js";
import { BROKER, HOSTED_HEADER_KEYS, needsHostedService } from "./hosted.js";
import { limitsOf, millisecondsOf } from "./quantities.js";
import { RUN_COMPLETION_REASONS } from "./surface.js";

export interface Rule {
  expected: string;
  accepts(value: unknown): boolean;
  required?: boolean;
  kind?: FailureKind;
  /** What a value needs that only the hosted service could take. */
  needs?(value: unknown): string | undefined;
  fields?: Rules;
}

export type Rules = Readonly<Record<string, Rule>>;

const MINUTE_MS = 60_000;

const rule = (expected: string, accepts: Rule["accepts"]): Rule => ({ expected, accepts });
const required = (optional: Rule): Rule => ({ ...optional, required: true });
const text = (expected: string, pattern: RegExp) =>
  rule(expected, (value) => typeof value === "string" && pattern.test(value));
const oneOf = (...choices: string[]) =>
  rule(`one of ${choices.join(", ")}`, (value) => choices.some((one) => one === value));
const from = (least: number) =>
  rule(`a whole number from ${least} up`, (value) => Number.isInteger(value) && Number(value) >= least);
const listOf = (item: Rule) =>
  rule(`a list, each item ${item.expected}`, (value) => Array.isArray(value) && value.every(item.accepts));
const object = (fields: Rules): Rule => ({ ...rule("an object", isRecord), fields });
const upTo = (minutes: number) =>
  rule(`milliseconds or a text such as "30s", above 0 and at most ${minutes} minutes`, (value) => {
    const time = millisecondsOf(value);
    return time > 0 && time <= minutes * MINUTE_MS;
  });

export const TEXT = required(text("a text that is not empty", /\S/));
const NAME = { ...TEXT, required: false };
const INNER_PATH = text("a relative path with no empty, `.` or `..` part", /^(?!(.*\/)?\.{0,2}(\/|$))/s);
const OUTPUT_PATH = listOf(rule("a key or an index", (part) => typeof part === "string" || from(0).accepts(part)));

export const HEADER = object({
  budget: rule('"$0.10/run", "$20/day" or { tokens, dollars, wallclock }', (value) => limitsOf(value) !== undefined),
  use: listOf(text("a path from `./` or `../` to a `.flow.ts` file", /^\.\.?\/.*\.flow\.ts$/)),
  version: NAME,
  ...Object.fromEntries(
    [...HOSTED_HEADER_KEYS].map(([key, needs]) => [key, { ...rule("absent", () => false), needs: () => needs }]),
  ),
});

const AGENT_OPTIONS = object({
  task: TEXT,
  cli: NAME,
  model: NAME,
  workspace: NAME,
  cwd: INNER_PATH,
  permissions: object({
    fileGlobs: listOf(NAME),
    networkAllowlist: listOf(NAME),
    accessPreset: oneOf("readonly", "readwrite"),
  }),
  maxIterations: from(1),
  transportRetries: from(0),
  recoveryMode: oneOf("reset", "inspect", "manual"),
  resume: text("the id of a conversation", /^[A-Za-z\d][\w.:-]{0,199}$/),
  timeout: upTo(60),
  transport: { ...oneOf("direct"), needs: (value) => (value === "relay" || value === "broker" ? BROKER : undefined) },
});

const RECIPIENT: Rule = {
  ...required(
    text("a handle, `slack:#channel`, `slack:@user` or `github:@user`", /^(slack:[#@]|github:@|@)?\w[\w.@+-]*$/),
  ),
  kind: "human_to_invalid",
};

const ofCompletion = (plain: Rule): Rule => ({ ...plain, kind: "unsupported_completion" });

/** The parameters of each member of `f`, in order. */
export const PARAMETERS = {
  run: { command: TEXT, options: object({ timeout: upTo(15), onNonZero: oneOf("fail", "record") }) },
  llm: {
    prompt: TEXT,
    options: required(object({ output: required(rule("a JSON Schema", isRecord)), cli: NAME, model: NAME })),
  },
  agent: { name: TEXT, options: required(AGENT_OPTIONS) },
  human: { question: TEXT, options: { ...required(object({ to: RECIPIENT })), kind: RECIPIENT.kind } },
  dispatch: { name: TEXT },
  done: {
    reason: ofCompletion(required(oneOf(...RUN_COMPLETION_REASONS, "needs_human", "declined"))),
    options: ofCompletion(object({ detail: ofCompletion(text("a text", /^/)) })),
  },
} satisfies Record<string, Rules>;

export type Verb = keyof typeof PARAMETERS;

function isPattern(value: unknown): boolean {
  try {
    return typeof value === "string" && Boolean(new RegExp(value));
  } catch {
    return false;
  }
}

const gate = (fields: Rules) => object({ type: TEXT, ...fields });

/** By `type`. */
export const GATES: Rules = {
  regex_match: gate({
    pattern: required(rule("a regular expression", isPattern)),
    flags: text("some of i, m and s", /^(?!.*(.).*\1)[ims]*$/),
    in_output_at: OUTPUT_PATH,
  }),
  word_count_bounds: gate({ min: from(0), max: from(0) }),
  references_input: gate({ input_key: TEXT, in_output_at: OUTPUT_PATH }),
  subprocess_gate: gate({ command: TEXT, from_output: OUTPUT_PATH }),
  artifact_exists: gate({ path: TEXT }),
};

export const GATE_TYPE: Rule = { ...required(oneOf(...Object.keys(GATES))), kind: "unsupported_gate" };

/** Throws unless `value`, which the flow's code calls `name`, keeps the rule. `owner` is what it was given to. */
export function enforce(rule: Rule, value: unknown, name: string, owner: string): void {
  if (value === undefined && !rule.required) return;
  const needs = rule.needs?.(value);
  if (needs) throw new FlowError("needs_hosted_service", needsHostedService(`\`${name}\` of ${owner}`, needs));
  if (!rule.accepts(value))
    throw new FlowError(rule.kind ?? "invalid_spec", `\`${name}\` of ${owner} must be ${rule.expected}.`);
  if (!rule.fields || !isRecord(value)) return;
  const known = Object.keys(rule.fields);
  const unknown = Object.keys(value).find((key) => !known.includes(key));
  if (unknown !== undefined)
    throw new FlowError("invalid_spec", `${owner} takes no \`${unknown}\`.${didYouMean(unknown, known)}`);
  for (const [key, inner] of Object.entries(rule.fields)) enforce(inner, value[key], key, owner);
}

export function enforceCall(verb: Verb, args: unknown[]): void {
  for (const [index, [name, rule]] of Object.entries<Rule>(PARAMETERS[verb]).entries())
    enforce(rule, args[index], name, `f.${verb}`);
}
