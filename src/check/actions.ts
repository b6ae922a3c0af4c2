// Checks what each kind of step is given. Groups of steps are in flow.ts.
import { AGENTS } from "../builtins/agents.js";
import { signatureOf } from "../builtins/tools.js";
import type { Command, Expression } from "../ir/expressions.js";
import { typeOfSchema } from "../ir/type-of-schema.js";
import { ANY, arrayOf, BOOLEAN, NUMBER, oneOf, STRING, type Type, union } from "../ir/types.js";
import type { Group, Step, StepOf, Verification } from "../ir/workflow.js";
import { unreachable } from "../support/unreachable.js";
import { requireFields } from "./arguments.js";
import { checkCondition } from "./check-condition.js";
import { findMismatch } from "./compare.js";
import { evaluate, record } from "./evaluate.js";
import { reportMismatch } from "./mismatch.js";
import { checkPattern } from "./operators.js";
import { checkOut } from "./out.js";
import { checkText, optionalValue, requireType, requireValue } from "./require.js";
import { answerType, commandResult } from "./results.js";
import type { Scope, Value } from "./scope.js";
import { isAlwaysTruthy, sure, typeWithNull } from "./values.js";

export interface Result {
  type: Type;
  unchecked?: boolean;
}

/** Gives the result of a step whose declaration does not tell it. */
export function checkAction(scope: Scope, step: Exclude<Step, Group | StepOf<"branch">>): Result | undefined {
  const optional = (...expressions: (Expression | undefined)[]) =>
    expressions.map((expression) => expression && optionalValue(scope, expression));
  const texts = (...expressions: (Expression | undefined)[]) =>
    expressions.map((expression) => expression && evaluate(scope, expression));
  switch (step.kind) {
    case "tool":
      return checkTool(scope, step);
    case "llm":
      checkPrompt(scope, step.prompt);
      optional(step.input);
      if (step.model.model) requireType(scope, step.model.model, STRING, "`model`");
      return undefined;
    case "agent":
      checkAgent(scope, step);
      return undefined;
    case "shell":
      checkCommand(scope, step.command);
      if (step.cwd) checkPath(scope, step.cwd, "`cwd`");
      optional(step.stdin, ...(step.env ?? []).map(({ value }) => value));
      if (step.out) {
        const giver = step.parse ? `\`parse: ${step.parse}\`` : "a command that has no `parse: json`";
        checkOut(step.out, commandResult(step), giver, scope.pass.diagnostics);
      }
      return undefined;
    case "transform":
      return checkTransform(scope, step, optional(step.input)[0]);
    case "gate":
      texts(step.prompt, step.saveTo);
      checkGate(scope, step);
      return undefined;
    case "fail":
      texts(step.message);
      optional(step.data);
      return undefined;
    case "call": {
      const { inputs, hasGaps } = step.workflow;
      const wanted = hasGaps?.frontmatter ? ANY : typeOfSchema(inputs.json);
      requireFields(scope, step.args, wanted, { owner: `\`${step.path.text}\``, what: "input", isClosed: true });
      return undefined;
    }
    case "invalid":
      optional(...(step.reads ?? []));
      return undefined;
    default:
      return unreachable(step);
  }
}

export function checkCommand(scope: Scope, { placeholders }: Command): void {
  checkText(
    scope,
    placeholders.map(({ value }) => value),
  );
}

/** A text that is only a placeholder would turn a list or an object into JSON, which is no path. */
function checkPath(scope: Scope, path: Expression, subject: string): void {
  evaluate(scope, path);
  const [only, more] = path.kind === "template" ? path.parts : [];
  const type = typeof only === "object" && more === undefined && scope.pass.analysis.expressions.get(only)?.type;
  if (type && isAlwaysTruthy(type)) reportMismatch(scope, only, type, STRING, subject);
}

function checkPrompt(scope: Scope, prompt: Expression): void {
  if (prompt.kind === "template")
    checkText(
      scope,
      prompt.parts.filter((part) => typeof part !== "string"),
      { isPrompt: true },
    );
  record(scope, prompt, sure(STRING, "prompt"));
}

const AGENT_NAME = oneOf([...AGENTS.keys()]);

function checkAgent(scope: Scope, step: StepOf<"agent">): void {
  requireType(scope, step.cli, AGENT_NAME, "`cli`");
  for (const prompt of [step.prompt, step.systemPrompt]) if (prompt) checkPrompt(scope, prompt);
  for (const path of [step.cwd, step.questions?.value.source]) if (path) checkPath(scope, path, "A path");
  for (const value of [step.input, ...(step.env ?? []).map(({ value }) => value)])
    if (value) optionalValue(scope, value);
  for (const [subject, name] of [
    ["`model`", step.model],
    ["`conversation`", step.conversation],
  ] as const) {
    const type = name && optionalValue(scope, name).type;
    if (name && type && findMismatch(type, STRING, "assignable")) reportMismatch(scope, name, type, STRING, subject);
  }
}

function checkTool(scope: Scope, { tool, args, out }: StepOf<"tool">): Result | undefined {
  const spec = signatureOf(tool);
  const owner = `\`${tool.text}\``;
  if (spec?.input) requireFields(scope, args, spec.input, { owner, what: "argument", isClosed: true });
  else if (spec && out)
    requireFields(scope, args, out.type, { owner: "`out`", what: "field", isClosed: false, strictness: "possible" });
  else {
    const given = requireValue(scope, args);
    return spec && { type: typeWithNull(given), unchecked: given.unchecked };
  }
  if (spec.output && out) checkOut(out, spec.output, owner, scope.pass.diagnostics);
  return undefined;
}

/**
 * Transforms are checked together after the walk.
 * Until then, an inferred result is a name for what TypeScript will find.
 */
function checkTransform({ pass }: Scope, step: StepOf<"transform">, input: Value | undefined): Result | undefined {
  const name = `$transform${pass.transforms.length}`;
  pass.transforms.push({ step, input: input && typeWithNull(input), name });
  if (step.out) return undefined;
  pass.isIncomplete = true;
  return {
    type: pass.inferred?.get(step) ?? { kind: "deferred", typescript: `(typeof ${name})` },
    unchecked: true,
  };
}

function checkGate(scope: Scope, step: StepOf<"gate">): void {
  if (step.choices) requireType(scope, step.choices, arrayOf(union([STRING, NUMBER, BOOLEAN])), "`choices`");
  if (!step.default) return;
  const [{ type }, wanted] = [optionalValue(scope, step.default), answerType(step)];
  if (findMismatch(type, wanted, "possible") && (step.schema || step.default.kind === "literal")) {
    reportMismatch(scope, step.default, type, wanted, "`default`", "possible");
  }
}

export function checkVerification(scope: Scope, check: Verification): void {
  if ("subject" in check && check.subject) optionalValue(scope, check.subject);
  if ("path" in check) checkPath(scope, check.path, "A path");
  if (check.kind === "contains") evaluate(scope, check.text);
  if (check.kind === "section") evaluate(scope, check.heading);
  if (check.kind === "condition") checkCondition(scope, check.condition);
  if (check.kind === "command") checkCommand(scope, check.command);
  if (check.kind === "matches") {
    evaluate(scope, check.pattern);
    checkPattern(scope, check.pattern, check.flags);
  }
}
