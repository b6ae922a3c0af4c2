// Which answers a gate can take.

import type { Question, RunOptions } from "../api.js";
import { Refusal } from "../errors.js";
import { parseExactJson } from "../exact-json.js";
import type { Recorded } from "../journal/history.js";
import { parseJson } from "../parse-json.js";
import { enclosingPaths, isWithin, itemsOf, spellKey } from "../paths.js";
import type { Secrets } from "../secrets.js";
import { conform, type Validator } from "../validator.js";
import { equal, field, text } from "../values.js";
import type { AnswerRule, GateSpec } from "../workflow.js";
import type { Attempt } from "./action.js";
import type { Session } from "./session.js";

/** A gate's answer: one that was given, or else its default, or else a person's. */
export async function obtainAnswer(
  { answers, journal, environment }: Session,
  question: Question,
  rule: Parameters<Attempt["ask"]>[1],
  signal: AbortSignal,
): Promise<unknown> {
  const { path, prompt, choices } = question;
  const accept = (answer: unknown) => acceptAnswer(path, answer, rule);
  if (answers.has(path)) return accept(answers.take(path));
  try {
    if (journal.history.answers.has(path)) return accept(journal.unpack(journal.history.answers.get(path)));
  } catch (error) {
    // It was given before the gate's choices were known, or before an edit.
    if (!(error instanceof Refusal)) throw error;
  }
  const { fallback, required } = rule;
  if (!answers.asker && fallback !== undefined && !required) return accept(fallback);

  const { redact } = environment.secrets;
  const shownChoices = choices?.map(redact);
  const shownFallback = fallback === undefined ? undefined : redact(text(fallback));
  // What was shown in a secret's place stands for it.
  const acceptShown = (answer: string) =>
    accept(answer === shownFallback ? text(fallback) : (choices?.[shownChoices?.indexOf(answer) ?? -1] ?? answer));
  return answers.askOrWait({ path, prompt, choices: shownChoices }, acceptShown, signal, {
    fallback: shownFallback,
    fields: rule.validate && requiredFields(rule.validate),
  });
}

/** Gives the answer in the form that the gate promises, or refuses it. */
export function acceptAnswer(path: string, answer: unknown, { choices, numbered, validate }: AnswerRule): unknown {
  const refuse = (problems: string) => new Refusal(`The answer for ${path} is not valid: ${problems}.`);
  if (validate) {
    const parsed = typeof answer === "string" ? parseJson(answer, parseExactJson) : undefined;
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

/** The result of the gate at `path`, if it has one and is not to be asked again. */
export function standingAnswer({ history }: Recorded, path: string, { rerun = [] }: RunOptions) {
  const finish = history.steps.get(path)?.finish;
  if (finish?.status !== "success" || isWithin(path, rerun)) return undefined;
  return history.isOrderedAgain(enclosingPaths(path), finish.line) ? undefined : finish;
}

export function vetGateAnswer(gate: GateSpec, path: string, answer: unknown, run: Recorded, options: RunOptions): void {
  const choices = gate.choices ?? run.history.waiting.find((question) => question.path === path)?.choices;
  const accepted = acceptAnswer(path, answer, { ...gate, choices });
  const standing = standingAnswer(run, path, options);
  const earlier: unknown = standing ? field(run.unpack(standing.outputs), "answer") : accepted;
  if (!equal(earlier, accepted)) {
    throw new Refusal(`${path} is already answered with "${text(earlier)}". Add --rerun ${path} to change that.`);
  }
}

/** Whether the run can still come to ask at `path`, given answers for the paths in `answered`. */
export function canBeAsked(gate: GateSpec, path: string, run: Recorded, answered: string[], secrets: Secrets): boolean {
  return (
    !gate.isOutOfReach?.(path, run.history, answered) && itemsOf(path).every((item) => mayExist(item, run, secrets))
  );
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
