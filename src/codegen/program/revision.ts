import { createHash } from "node:crypto";
import type { Command, Expression } from "../../ir/expressions.js";
import { formatExpression } from "../../ir/format-expression.js";
import type { Step, Verification } from "../../ir/workflow.js";

/**
 * Identifies what a step does, apart from the values it is given, which the journal has.
 * Retries, timeouts and jumps are not part of it: changing them does not undo finished work.
 * Journals store it, so it must stay the same for the same step in every version of wfc.
 */
export function revisionOf(step: Step): string | undefined {
  const hooks = step.before || step.after ? [[step.before?.text.value, step.after?.text.value]] : [];
  const parts = [...definition(step), ...(step.verify ?? []).map(verification), ...hooks];
  return parts.length > 0 ? createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 12) : undefined;
}

const spelling = (expression: Expression | undefined) => expression && formatExpression(expression);

function textBetweenValues({ text, placeholders }: Command): string[] {
  return [...placeholders, { start: text.value.length }].map(({ start }, index) =>
    text.value.slice(placeholders[index - 1]?.end ?? 0, start),
  );
}

function definition(step: Step): unknown[] {
  switch (step.kind) {
    case "tool":
      return [step.tool.text, step.out?.json];
    case "llm":
      return [step.model.provider.text, step.model.temperature, step.docs, step.schema.json];
    case "agent":
      return [step.schema?.json, step.subagent?.value];
    case "shell":
      return [textBetweenValues(step.command), step.parse, step.out?.json];
    case "transform":
      return [step.code.value, step.out?.json];
    case "gate":
      return step.schema ? [step.schema.json] : [];
    case "loop":
      return [spelling(step.max), spelling(step.while), spelling(step.until), step.continueAtMax ?? false];
    default:
      return [];
  }
}

function verification(check: Verification): unknown[] {
  const target = [check.kind, spelling("path" in check ? check.path : "subject" in check ? check.subject : undefined)];
  switch (check.kind) {
    case "contains":
      return [...target, spelling(check.text)];
    case "matches":
      return [...target, spelling(check.pattern), check.flags];
    case "word-count":
      return [...target, check.min, check.max];
    case "schema":
      return [...target, check.schema.json];
    case "condition":
      return [...target, spelling(check.condition)];
    case "command":
      return [...target, check.command.text.value];
    case "section":
      return [...target, spelling(check.heading)];
    case "frontmatter-field":
      return [...target, check.field, check.allowed];
    case "artifact":
      return [...target, check.sections, check.fields];
    default:
      return target;
  }
}
