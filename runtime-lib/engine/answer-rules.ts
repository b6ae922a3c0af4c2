// Which answers a gate or an interrupted step can take.
import type { RunOptions } from "../api.js";
import { Refusal } from "../errors.js";
import { isUnsettled, type Recorded } from "../journal/history.js";
import { GROUP_KINDS } from "../journal/records.js";
import { parseJson } from "../parse-json.js";
import { enclosingPaths, isWithin, itemsOf, patternOf, spellKey } from "../paths.js";
import type { Secrets } from "../secrets.js";
import { conform, type Validator } from "../validator.js";
import { equal, field, text } from "../values.js";
import type { AnswerRule, Meta } from "../workflow.js";

export type Decision = "retry" | "fail" | { result: unknown };

/** Gives the answer in the form that the gate promises, or refuses it. */
export function acceptAnswer(path: string, answer: unknown, { choices, numbered, validate }: AnswerRule): unknown {
  const refuse = (problems: string) => new Refusal(`The answer for ${path} is not valid: ${problems}.`);
  if (validate) {
    const parsed = typeof answer === "string" ? parseJson(answer) : undefined;
    return conform(parsed === undefined || (!validate(parsed) && validate(answer)) ? answer : parsed, validate, refuse);
  }
  const given = text(answer);
  if (!choices || choices.includes(given)) return given;
  const chosen = numbered && /^\d+$/.test(given) ? choices[Number(given) - 1] : undefined;
  if (chosen === undefined) throw refuse(`"${given}" is not one of ${choices.join(", ")}`);
  return chosen;
}

/** A script holds no schemas, but a validator tells what an empty answer lacks. */
export function requiredFields(validate: Validator): string[] {
  return validate({}) ? [] : (validate.errors ?? []).flatMap(({ params }) => text(params.missingProperty) || []);
}

/** Reads what a person says about an interrupted step, or refuses it. */
export function acceptDecision(path: string, answer: unknown, validate?: Validator): Decision {
  if (answer === "retry" || answer === "fail") return answer;
  const refuse = (problems: string) =>
    new Refusal(`The answer for ${path} must be retry, fail, or the step's result as JSON: ${problems}.`);
  const result = typeof answer === "string" ? parseJson(answer) : answer;
  if (result === undefined) throw refuse("it is not JSON");
  return { result: conform(result, validate, refuse) };
}

export const gateAt = ({ gates }: Meta, path: string) =>
  gates?.find((gate) => gate.matches?.(path) ?? gate.path === patternOf(path));

/** The result of the gate at `path`, if it has one and is not to be asked again. */
export function standingAnswer({ history }: Recorded, path: string, { rerun = [] }: RunOptions) {
  const finish = history.steps.get(path)?.finish;
  if (finish?.status !== "success" || isWithin(path, rerun)) return undefined;
  return history.isOrderedAgain(enclosingPaths(path), finish.line) ? undefined : finish;
}

/** Refuses, before anything is written, an answer that could never be used. */
export function vetAnswers(meta: Meta, options: RunOptions, run: Recorded, secrets: Secrets): void {
  const { steps, waiting } = run.history;
  const { answers = {} } = options;
  for (const [path, answer] of Object.entries(answers)) {
    const [gate, past] = [gateAt(meta, path), steps.get(path)];
    if (!gate && past && isUnsettled(past) && !GROUP_KINDS.includes(past.start.kind)) {
      acceptDecision(path, answer);
      continue;
    }
    if (
      !gate ||
      gate.isOutOfReach?.(path, run.history, Object.keys(answers)) ||
      !itemsOf(path).every((item) => mayExist(item, run, secrets))
    ) {
      const known = (waiting.length > 0 ? waiting : (meta.gates ?? [])).map((other) => other.path);
      const hint = known.length > 0 ? ` There are: ${known.slice(0, 20).join(", ")}.` : "";
      throw new Refusal(`${path} names no gate and no interrupted step.${hint}`);
    }
    const choices = gate.choices ?? waiting.find((question) => question.path === path)?.choices;
    const accepted = acceptAnswer(path, answer, { ...gate, choices });
    const standing = standingAnswer(run, path, options);
    const earlier: unknown = standing ? field(run.unpack(standing.outputs), "answer") : accepted;
    if (!equal(earlier, accepted)) {
      throw new Refusal(`${path} is already answered with "${text(earlier)}". Add --rerun ${path} to change that.`);
    }
  }
}

/** Of a group that has not started, nothing is known. */
function mayExist({ group, key }: { group: string; key: string }, run: Recorded, { redact }: Secrets): boolean {
  const start = run.history.steps.get(group)?.start;
  if (!start) return key !== "";
  const inputs = run.unpack(start.inputs);
  const [count, keys]: unknown[] = [field(inputs, "$count"), field(inputs, "$keys")];
  if (Array.isArray(keys)) return keys.some((known) => spellKey(redact(known)) === key);
  return /^(0|[1-9]\d*)$/.test(key) && (typeof count !== "number" || Number(key) < count);
}
