import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import type { RunOptions } from "../api.js";
import { messageOf, Refusal } from "../errors.js";
import { parseExactJson } from "../exact-json.js";
import { didYouMean } from "../nearest.js";
import { parseJson } from "../parse-json.js";
import { splitAssignment } from "../paths.js";
import type { Verbosity } from "../progress/progress.js";
import { readText } from "../read-text.js";
import type { Destinations } from "../telemetry/export.js";
import { isRecord } from "../values.js";
import type { InputSpec, Meta } from "../workflow.js";
import { type FlagName, flagOf, flagsOf, longFlagOf, SHORT_FLAGS } from "./flags.js";

export interface Invocation {
  /** Absent when the command line gives no input at all. */
  inputs?: Record<string, unknown>;
  options: RunOptions;
  json: boolean;
  quiet: boolean;
  verbosity?: Verbosity;
  telemetry: Destinations;
  /** What to print in place of a run. */
  show?: "help" | "version" | "dry-run";
}

/** What may follow a flag: a value, nothing, or a value if it is one that the flag can take. */
type Arity = "value" | "none" | RegExp;

export function parseArguments(args: string[], meta: Meta): Invocation {
  const own = flagsOf(meta);
  const arities = new Map([...own].map(([name, { value }]): [string, Arity] => [name, value ? "value" : "none"]));
  arities.set("resume", /./);
  const inputsByFlag = new Map(meta.inputs.map((spec) => [flagOf(spec.name, meta) ?? longFlagOf(spec.name), spec]));
  for (const [flag, spec] of inputsByFlag) arities.set(flag, spec.flag === "boolean" ? /^(true|false)$/ : "value");

  const given = collectFlags(args, arities);
  const all = (name: FlagName) => (own.has(name) ? given.get(name) : undefined);
  const last = (name: FlagName) => all(name)?.at(-1);
  const ids = (name: FlagName) => all(name)?.flatMap((list) => list.split(",").map((id) => id.trim()));
  const variables = all("env")?.map(readVariable);
  const whole = last("input");
  const entries = [...inputsByFlag].flatMap(([flag, spec]) => {
    const texts = given.get(flag);
    return texts ? [[spec.name, readInput(flag, spec, texts)] as const] : [];
  });
  const hasInputs = whole !== undefined || entries.length > 0;
  return {
    inputs: hasInputs
      ? { ...(meta.readInputs ?? readObject)("--input", whole), ...Object.fromEntries(entries) }
      : undefined,
    options: {
      runId: last("run-id"),
      resume: given.has("resume") ? last("resume") || true : undefined,
      answers: {
        ...readObject("--prompt", last("prompt")),
        ...Object.fromEntries(given.get("answer")?.map(readAnswer) ?? []),
      },
      runsDir: last("runs-dir"),
      budget: readBudget(last("budget")),
      reuseFrom: last("reuse-from"),
      rerun: given.get("rerun"),
      keep: given.get("keep"),
      env: variables && Object.fromEntries(variables),
      skip: ids("skip"),
      only: ids("only"),
    },
    json: given.has("json"),
    quiet: given.has("quiet"),
    verbosity: all("verbose") ? "all" : all("semi-verbose") && "speech",
    telemetry: { stderr: given.has("telemetry") && !last("telemetry-output"), file: last("telemetry-output") },
    show: (["help", "version", "dry-run"] as const).find(all),
  };
}

/** The texts given for each flag. A flag that stands alone has the empty text. */
function collectFlags(args: string[], arities: Map<string, Arity>): Map<string, string[]> {
  const spellings = [...arities].flatMap(([flag, arity]) =>
    arity === "value" ? [flag, flag.replaceAll("-", "_")] : [],
  );
  const options = Object.fromEntries(spellings.map((flag) => [flag, { type: "string" as const }]));
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const given = new Map<string, string[]>();
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index];
    if (token?.kind === "positional")
      throw new Refusal(`Unexpected argument "${token.value}". Inputs are given as flags: see --help.`);
    if (token?.kind !== "option") continue;
    let flag = SHORT_FLAGS[token.rawName] ?? token.name.replaceAll("_", "-");
    let { value } = token;
    const negated = flag.slice("no-".length);
    if (
      !arities.has(flag) &&
      flag.startsWith("no-") &&
      negated !== "resume" &&
      arities.get(negated) instanceof RegExp
    ) {
      [flag, value] = [negated, "false"];
    }
    const arity = arities.get(flag);
    if (arity === undefined) {
      const known = [...arities.keys()].map((name) => `--${name}`);
      throw new Refusal(`Unknown flag ${token.rawName}.${didYouMean(token.rawName, known) || " See --help."}`);
    }
    const following = tokens[index + 1];
    if (arity === "none" && value !== undefined) throw new Refusal(`${token.rawName} takes no value.`);
    if (arity === "value" && (value === undefined || (!token.inlineValue && /^--[\w-]+(=|$)/.test(value)))) {
      throw new Refusal(`${token.rawName} needs a value. For one that begins with "--", write ${token.rawName}=VALUE.`);
    }
    if (
      arity instanceof RegExp &&
      value === undefined &&
      following?.kind === "positional" &&
      arity.test(following.value)
    ) {
      value = following.value;
      index++;
    }
    given.set(flag, [...(given.get(flag) ?? []), value ?? ""]);
  }
  return given;
}

function readInput(flag: string, spec: InputSpec, texts: string[]): unknown {
  const text = texts.at(-1) ?? "";
  if (spec.flag === "text") return text;
  if (spec.flag === "boolean") return text === "" || jsonOrText(text);
  if (spec.flag === "json") return /^\s*[[{]/.test(text) ? readJson(`--${flag}`, text) : jsonOrText(text);
  // A list is one JSON array, or the flag once for each item.
  const array = texts.length === 1 ? jsonOrText(text) : undefined;
  if (Array.isArray(array)) return array;
  if (texts.length === 1 && /^\s*\[[\s\S]*\]\s*$/.test(text)) return readJson(`--${flag}`, text);
  return spec.flag === "texts" ? texts : texts.map(jsonOrText);
}

/** What is not JSON is left as text, for the validator to take or to refuse by the input's name. */
function jsonOrText(text: string): unknown {
  const parsed = parseJson(text, parseExactJson);
  if (parsed !== undefined) return parsed;
  return /^[+-]?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : text;
}

function readObject(flag: string, argument: string | undefined): Record<string, unknown> {
  if (argument === undefined) return {};
  const value = readJson(flag, argument);
  if (isRecord(value)) return value;
  throw new Refusal(`${flag} must be a JSON object, such as '{"name": "value"}'.`);
}

export function readJson(flag: string, argument: string): unknown {
  try {
    return parseExactJson(argument.startsWith("@") ? readText(argument === "@-" ? 0 : argument.slice(1)) : argument);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw new Refusal(`${flag} ${argument} cannot be read: ${messageOf(error)}.`);
    const cause = existsSync(argument) ? `for that file, write @${argument}` : error.message;
    throw new Refusal(`${flag} is not valid JSON: ${cause}`);
  }
}

function readAnswer(assignment: string): [string, string] {
  const parts = splitAssignment(assignment);
  if (parts) return parts;
  throw new Refusal(`--answer ${assignment} does not say which gate it is for. Write --answer PATH=VALUE.`);
}

function readVariable(assignment: string): [string, string] {
  const [, name, value = ""] = /^([A-Za-z_]\w*)=(.*)$/s.exec(assignment) ?? [];
  if (name) return [name, value];
  throw new Refusal("--env takes NAME=VALUE.");
}

function readBudget(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^\$?(\d+\.?\d*|\.\d+)$/.test(text)) return Number(text.replace("$", ""));
  throw new Refusal(`--budget takes dollars, such as 0.50, but got "${text}".`);
}
