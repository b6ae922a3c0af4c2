// Checks on a step's result. Each miss is worded for the model or agent that gets it as feedback.
import type { Check } from "../engine/action.js";
import { messageOf } from "../errors.js";
import { conform, type Validator } from "../validator.js";
import { text } from "../values.js";

export function contains(part: string): Check {
  return (subject) => (subject.text.includes(part) ? undefined : `the result must contain "${part}"`);
}

export function matching(pattern: string, flags?: string): Check {
  return (subject) =>
    new RegExp(pattern, flags).test(subject.text) ? undefined : `the result must match /${pattern}/`;
}

export function notMatching(value: unknown, pattern: string, source: string): Check {
  return () => {
    const found = value == null ? undefined : new RegExp(pattern).exec(text(value))?.[0];
    return found === undefined ? undefined : `${source} must not say "${found.trim()}"`;
  };
}

export function wordCount({ min = 0, max = Number.POSITIVE_INFINITY }): Check {
  return (subject) => {
    const words = subject.text.match(/\S+/g)?.length ?? 0;
    if (words < min) return `the result has ${words} words, and needs at least ${min}`;
    return words > max ? `the result has ${words} words, and may have at most ${max}` : undefined;
  };
}

export function holds(condition: boolean, source: string): Check {
  return () => (condition ? undefined : `this must be true: ${source}`);
}

export function conforms(value: unknown, validate: Validator): Check {
  return () => {
    try {
      conform(value, validate, (problems) => new Error(problems));
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  };
}

/** Points `check` at one part of the result. */
export function within(part: unknown, source: string, check: Check): Check {
  return async (subject) => {
    const miss = part === undefined ? "there is no value" : await check({ ...subject, text: text(part) });
    return miss && `in ${source}, ${miss}`;
  };
}

export function labelled(label: string, check: Check): Check {
  return async (subject) => {
    const miss = await check(subject);
    return miss && `[${label}] ${miss}`;
  };
}
