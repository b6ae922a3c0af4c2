// Checks what each kind of step is given. Groups of steps are in flow.ts.
import { TOOLS } from "../builtins/tools.js";
import type { Command, Expression } from "../ir/expressions.js";
import { formatType } from "../ir/format-type.js";
import type { Schema } from "../ir/schema.js";
import { typeOfSchema } from "../ir/type-of-schema.js";
import { ANY, arrayOf, BOOLEAN, NUMBER, STRING, type Type, union } from "../ir/types.js";
import type { Group, Step, StepOf, Verification } from "../ir/workflow.js";
import { unreachable } from "../unreachable.js";
import { describeMismatch, findMismatch } from "./compare.js";
import { evaluate, record } from "./evaluate.js";
import { checkPattern } from "./operators.js";
import {
  checkCondition,
  checkText,
  optionalValue,
  reportMismatch,
  requireFields,
  requireType,
  requireValue,
} from "./require.js";
import { answerType, commandResult } from "./results.js";
import type { Scope, Value } from "./scope.js";
import { sure, typeWithNull } from "./values.js";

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
    case "shell":
      checkCommand(scope, step.command);
      texts(step.cwd);
      optional(step.stdin, ...(step.env ?? []).map(({ value }) => value));
      if (step.out)
        checkOut(
          scope,
          step.out,
          commandResult(step),
          step.parse ? `\`parse: ${step.parse}\`` : "a command that has no `parse: json`",
        );
      return undefined;
    case "transform":
      return checkTransform(scope, step, optional(step.input)[0]);
    case "gate":
      texts(step.prompt);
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

function checkPrompt(scope: Scope, prompt: Expression): void {
  if (prompt.kind === "template")
    checkText(
      scope,
      prompt.parts.filter((part) => typeof part !== "string"),
      { isPrompt: true },
    );
  record(scope, prompt, sure(STRING, "prompt"));
}

function checkTool(scope: Scope, { tool, args, out }: StepOf<"tool">): Result | undefined {
  const spec = TOOLS.get(tool.text);
  const owner = `\`${tool.text}\``;
  if (spec?.input) requireFields(scope, args, spec.input, { owner, what: "argument", isClosed: true });
  else if (spec && out)
    requireFields(scope, args, out.type, { owner: "`out`", what: "field", isClosed: false, strictness: "possible" });
  else {
    const given = requireValue(scope, args);
    return spec && { type: typeWithNull(given), unchecked: given.unchecked };
  }
  if (spec.output && out) checkOut(scope, out, spec.output, owner);
  return undefined;
}

/** Reports each field of `out` that the step does not give, at the field. */
function checkOut({ pass }: Scope, out: Schema, actual: Type, giver: string): void {
  const wanted = out.type;
  const parts: Type[] =
    wanted.kind === "object" && actual.kind === "object"
      ? [...wanted.fields].map(([name, { type }]) => ({ kind: "object", fields: new Map([[name, { type }]]) }))
      : [wanted];
  for (const part of parts) {
    const mismatch = findMismatch(actual, part, "possible");
    if (!mismatch) continue;
    const problem = describeMismatch(mismatch) ?? `the result is not \`${formatType(wanted)}\``;
    pass.diagnostics.add("wrong-out", out.fieldSpans?.get(mismatch.path[0] ?? "") ?? out.span, {
      giver,
      problem,
      actual: formatType(actual),
    });
  }
}

/** Transforms are checked together after the walk. Until then, an inferred result is a name for what TypeScript will find. */
function checkTransform({ pass }: Scope, step: StepOf<"transform">, input: Value | undefined): Result | undefined {
  const name = `transform${pass.transforms.length}`;
  pass.transforms.push({ step, input: input && typeWithNull(input), name });
  if (step.out) return undefined;
  pass.isIncomplete = true;
  return {
    type: pass.inferred?.get(step) ?? { kind: "deferred", typescript: `ReturnType<typeof ${name}>` },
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
  if ("path" in check) evaluate(scope, check.path);
  if (check.kind === "contains") evaluate(scope, check.text);
  if (check.kind === "section") evaluate(scope, check.heading);
  if (check.kind === "condition") checkCondition(scope, check.condition);
  if (check.kind === "command") checkCommand(scope, check.command);
  if (check.kind === "matches") {
    evaluate(scope, check.pattern);
    checkPattern(scope, check.pattern, check.flags);
  }
}
