// Works out what is known about an expression, and reports what is wrong inside it.

import { nearest } from "../../runtime-lib/nearest.js";
import type { Expression, ExpressionOf } from "../ir/expressions.js";
import { formatExpression } from "../ir/format-expression.js";
import { formatType } from "../ir/format-type.js";
import { fieldNames, fieldOf, itemOf } from "../ir/members.js";
import {
  ANY,
  arrayOf,
  BOOLEAN,
  type Field,
  INTEGER,
  membersOf,
  NEVER,
  NULL,
  STRING,
  typeOfValue,
  union,
} from "../ir/types.js";
import { unreachable } from "../support/unreachable.js";
import { METADATA } from "./analysis.js";
import { checkCondition } from "./check-condition.js";
import { ALWAYS_HOLDS, NEVER_HOLDS } from "./conditions.js";
import { mentionNames } from "./mentions.js";
import { evaluateBinary, evaluateConditional } from "./operators.js";
import { metadataNamed, readMetadata, readResult, resolveStep, withBranchFacts } from "./read-step.js";
import { checkText, optionalValue, requireType } from "./require.js";
import type { Scope, Value } from "./scope.js";
import { gapUnless, isAbsent, partOf, sure, typeWithNull, UNKNOWN } from "./values.js";

const HOMES = {
  item: "in a step or loop that has `each`",
  index: "in a loop, or in a step that has `each`",
  result: "in `verify`",
};

export function evaluate(scope: Scope, expression: Expression): Value {
  const value = record(scope, expression, infer(scope, expression));
  const { mentions } = scope.pass.diagnostics;
  if (mentions) mentionNames(mentions, scope, expression, value);
  return value;
}

export function record(scope: Scope, expression: Expression, value: Value): Value {
  const presence = isAbsent(value) ? "maybe" : value.unchecked ? "unchecked" : "sure";
  scope.pass.analysis.expressions.set(expression, { type: typeWithNull(value), presence });
  return value;
}

function infer(scope: Scope, expression: Expression): Value {
  const { conditions, diagnostics, workflow } = scope.pass;
  const unique = () => `${expression.span.source.path}:${expression.span.start}`;
  switch (expression.kind) {
    case "literal": {
      const { value } = expression;
      const truthy = value ? ALWAYS_HOLDS : NEVER_HOLDS;
      if (value !== null) return { ...sure(typeOfValue(value), JSON.stringify(value)), truthy };
      return {
        type: NEVER,
        key: "null",
        present: NEVER_HOLDS,
        truthy,
        gaps: gapUnless({ ...scope, context: ALWAYS_HOLDS }, NEVER_HOLDS, expression, "null", "it is null"),
      };
    }
    case "template":
      checkText(
        scope,
        expression.parts.filter((part) => typeof part !== "string"),
      );
      return sure(STRING, unique());
    case "array": {
      const items = expression.items.map((item) => optionalValue(scope, item));
      const types = items.flatMap((item) => [typeWithNull(item), ...(isAbsent(item) ? [NULL] : [])]);
      return { ...sure(arrayOf(union(types)), unique()), unchecked: items.some((item) => item.unchecked) };
    }
    case "object": {
      const values = expression.entries.map(({ key, value }) => [key.text, optionalValue(scope, value)] as const);
      const fields = new Map(
        values.map(([name, value]): [string, Field] => [
          name,
          { type: typeWithNull(value), optional: isAbsent(value) },
        ]),
      );
      return { ...sure({ kind: "object", fields }, unique()), unchecked: values.some(([, value]) => value.unchecked) };
    }
    case "variable":
      return variable(scope, expression);
    case "step": {
      const resolved = resolveStep(scope, expression);
      return resolved ? readResult(scope, expression, resolved) : UNKNOWN;
    }
    case "run":
      return runProperty(scope, expression);
    case "env": {
      const key = formatExpression(expression);
      return partOf(scope, { ...sure(STRING, key), unchecked: true }, expression, key, { type: STRING });
    }
    case "secret":
      if (!workflow.secrets.includes(expression.name.text) && !workflow.hasGaps?.frontmatter) {
        diagnostics.add("undeclared-secret", expression.name.span, {
          name: expression.name.text,
          known: workflow.secrets,
        });
      }
      return sure(STRING, formatExpression(expression));
    case "file":
      requireType(scope, expression.path, STRING, "The path of `file`");
      return sure(STRING, unique());
    case "member":
      return member(scope, expression);
    case "index":
      return indexed(scope, expression);
    case "not":
      return { ...sure(BOOLEAN, unique()), truthy: conditions.not(checkCondition(scope, expression.operand)) };
    case "binary":
      return evaluateBinary(scope, expression);
    case "conditional":
      return evaluateConditional(scope, expression);
    case "invalid":
      return UNKNOWN;
    default:
      return unreachable(expression);
  }
}

function variable(scope: Scope, expression: ExpressionOf<"variable">): Value {
  const { name, span } = expression;
  if (name === "inputs") return scope.pass.inputs;
  if (name === "const") return scope.pass.constants;
  const value = scope.variables[name];
  if (value) return value.isCount ? value : partOf(scope, value, expression, value.key, { type: value.type });
  if (!scope.pass.workflow.hasGaps?.flow)
    scope.pass.diagnostics.add("out-of-scope", span, { name, where: HOMES[name] });
  return UNKNOWN;
}

function runProperty(scope: Scope, expression: ExpressionOf<"run">): Value {
  const name = formatExpression(expression);
  if (expression.property === "skipped")
    return sure(BOOLEAN, `${name} at ${scope.place.index} in ${scope.place.group?.id}`);
  if (expression.property !== "error" && expression.property !== "failed_step") return sure(STRING, name);
  const { hasFailed } = scope;
  if (!hasFailed) {
    scope.pass.diagnostics.add("out-of-scope", expression.span, { name, where: "in a step that has `run_on`" });
    return UNKNOWN;
  }
  return {
    type: STRING,
    key: name,
    present: hasFailed,
    truthy: hasFailed,
    gaps: gapUnless(scope, hasFailed, expression, "blank", "the run may not have failed"),
  };
}

function member(scope: Scope, expression: ExpressionOf<"member">): Value {
  const { object, name } = expression;
  if (object.kind !== "step") return fieldValue(scope, expression, evaluate(scope, object));
  const resolved = resolveStep(scope, object);
  if (!resolved) return UNKNOWN;
  const metadata = metadataNamed(name.text, resolved);
  if (metadata) return readMetadata(scope, expression, resolved, metadata, name.text);
  const whole = record(scope, object, readResult(scope, object, resolved));
  return withBranchFacts(scope, fieldValue(scope, expression, whole), name.text, resolved);
}

function fieldValue(scope: Scope, expression: ExpressionOf<"member">, whole: Value): Value {
  const { name } = expression;
  const field = fieldOf(whole.type, name.text);
  if (!field) {
    reportUnknownField(scope, expression, whole);
    return UNKNOWN;
  }
  const isDeclared = membersOf(whole.type).every((type) => type.kind !== "object" || type.fields.has(name.text));
  const unchecked = whole.unchecked || whole.type.kind === "any" || (!isDeclared && !field.optional);
  const value = partOf(scope, through(whole, expression, unchecked), expression, `${whole.key}.${name.text}`, field);
  return whole.type.kind === "array" || whole.type.kind === "string" ? { ...value, isCount: true } : value;
}

function indexed(scope: Scope, expression: ExpressionOf<"index">): Value {
  const { object, index } = expression;
  const whole = evaluate(scope, object);
  const position = index.kind === "literal" ? Number(index.value) : undefined;
  const isKeyed = whole.type.kind === "object";
  const at = requireType(scope, index, whole.type.kind === "any" ? ANY : isKeyed ? STRING : INTEGER, "An index");
  const type =
    whole.type.kind === "object"
      ? union([...[...whole.type.fields.values()].map((field) => field.type), whole.type.rest ?? NEVER])
      : itemOf(whole.type, position);
  if (!type) {
    const details = {
      subject: "A value that is indexed",
      expected: "[any]",
      found: formatType(whole.type),
      help: "Only arrays have items.",
    };
    scope.pass.diagnostics.add("type-mismatch", object.span, details);
    return UNKNOWN;
  }
  if (position !== undefined && position < 0) {
    const details = {
      key: "[n]",
      expected: "a position from 0 up",
      found: `\`${position}\``,
      help: "For the last item, use `input.at(-1)` in a `transform` step.",
    };
    scope.pass.diagnostics.add("invalid-value", index.span, details);
  }
  return partOf(scope, through(whole, expression, true), expression, `${whole.key}[${at.key}]`, { type });
}

/** `whole`, as the start of the longer read `expression`. Reading from `null` gives no value. */
function through(whole: Value, read: Expression, unchecked: boolean | undefined): Value {
  return {
    ...whole,
    unchecked,
    gaps: whole.gaps.map((gap) => ({ ...gap, read, cause: gap.cause === "null" ? "optional" : gap.cause })),
  };
}

function reportUnknownField({ pass }: Scope, { object, name }: ExpressionOf<"member">, { type }: Value): void {
  const known = fieldNames(type);
  if (object.kind === "variable" && (object.name === "inputs" || object.name === "const")) {
    const what = object.name === "inputs" ? "input" : "constant";
    if (!pass.workflow.hasGaps?.frontmatter)
      pass.diagnostics.add("unknown-name", name.span, { what, name: name.text, known });
    return;
  }
  const subject = formatExpression(object);
  const details = { subject, name: name.text, type: formatType(type) };
  if (type.kind === "array" && fieldOf(type.item, name.text)) {
    const whenNone = `Its items have it: read \`${subject}[0].${name.text}\`, or go through them with \`each\`.`;
    pass.diagnostics.add("unknown-field", name.span, { ...details, known: [], whenNone });
    return;
  }
  const spellings = METADATA.map((other) => (other === "failures" ? "$failures" : other));
  const metadata =
    object.kind === "step"
      ? nearest(
          name.text,
          spellings.filter((other) => other !== name.text),
        )
      : undefined;
  pass.diagnostics.add("unknown-field", name.span, {
    ...details,
    known: metadata ? [...known, metadata] : known,
    whenNone: `Read \`${subject}\` itself.`,
  });
}
