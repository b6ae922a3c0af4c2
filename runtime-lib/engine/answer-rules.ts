// Which paths can be answered, and what an interrupted step takes.

import type { RunOptions } from "../api.js";
import { Refusal } from "../errors.js";
import { parseExactJson } from "../exact-json.js";
import { isUnsettled, type Recorded } from "../journal/history.js";
import { GROUP_KINDS } from "../journal/records.js";
import { parseJson } from "../parse-json.js";
import { patternOf } from "../paths.js";
import type { Secrets } from "../secrets.js";
import { conform, type Validator } from "../validator.js";
import type { Meta } from "../workflow.js";
import { canBeAsked, vetGateAnswer } from "./gate-answers.js";

export type Decision = "retry" | "fail" | { result: unknown };

/** Reads what a person says about an interrupted step, or refuses it. */
export function acceptDecision(path: string, answer: unknown, validate?: Validator): Decision {
  if (answer === "retry" || answer === "fail") return answer;
  const refuse = (problems: string) =>
    new Refusal(`The answer for ${path} must be retry, fail, or the step's result as JSON: ${problems}.`);
  const result = typeof answer === "string" ? parseJson(answer, parseExactJson) : answer;
  if (result === undefined) throw refuse("it is not JSON");
  return { result: conform(result, validate, refuse) };
}

export const gateAt = ({ gates }: Meta, path: string) =>
  gates?.find((gate) => gate.matches?.(path) ?? gate.path === patternOf(path));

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
    if (!gate || !canBeAsked(gate, path, run, Object.keys(answers), secrets)) {
      const known = (waiting.length > 0 ? waiting : (meta.gates ?? [])).map((other) => other.path);
      const hint = known.length > 0 ? ` There are: ${known.slice(0, 20).join(", ")}.` : "";
      throw new Refusal(`${path} names no gate and no interrupted step.${hint}`);
    }
    vetGateAnswer(gate, path, answer, run, options);
  }
}
