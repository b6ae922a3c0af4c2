// Only in a program for a dry run: wraps code so that a value which is not known yet stays so.
import type { Metadata } from "../../../check/analysis.js";
import type { Expression } from "../../../ir/expressions.js";
import { formatExpression } from "../../../ir/format-expression.js";
import { itemOf } from "../../../ir/members.js";
import { placeholderLabel } from "../../../ir/placeholder-label.js";
import { ANY } from "../../../ir/types.js";
import type { Step } from "../../../ir/workflow.js";
import { array, arrow, call, literal } from "../code.js";
import type { Emitter } from "../emitter.js";
import { factsOf } from "./facts.js";

export function rehearsedValue(emitter: Emitter, expression: Expression, code: string): string {
  const { module, analysis } = emitter;
  if (!module.isRehearsal) return code;
  const label = () => literal(placeholderLabel(formatExpression(expression), factsOf(emitter, expression).type));
  const read = analysis.reads.get(expression);
  const isUnknown = read
    ? read.metadata && onlyARunTells(read.step, read.metadata)
    : expression.kind === "run" && ["id", "dir", "artifacts"].includes(expression.property);
  if (isUnknown) return call(module.use("unknownValue"), label());
  if (["step", "variable", "member", "index"].includes(expression.kind))
    return call(module.use("readValue"), label(), arrow("", code));
  if (["not", "binary", "file"].includes(expression.kind))
    return call(module.use("computedValue"), label(), arrow("", code));
  return code;
}

/** A step with a fallback is rehearsed both ways, so its status is known each time. */
function onlyARunTells({ allowFailure, retry }: Step, metadata: Metadata): boolean {
  if (metadata === "status" || metadata === "error" || metadata === "failures") return Boolean(allowFailure);
  if (metadata === "attempts") return Boolean(retry);
  return metadata !== "inputs" && metadata !== "outputs";
}

export function rehearsedCondition({ module, reader, assumed }: Emitter, expression: Expression, code: string): string {
  if (!module.isRehearsal) return code;
  const source = literal(formatExpression(expression));
  return call(module.use("condition"), "run", literal(reader), source, arrow("", code), assumed);
}

/** For a count or a list that the engine acts on. One that is not known stands for one, or for one item. */
export function rehearsedSetting(emitter: Emitter, expression: Expression, code: string, is: "count" | "list"): string {
  const { module, reader } = emitter;
  if (!module.isRehearsal) return code;
  const source = formatExpression(expression);
  const item = () => placeholderLabel(`${source}[]`, itemOf(factsOf(emitter, expression).type) ?? ANY);
  const assumed = is === "count" ? "1" : array([call(module.use("unknownValue"), literal(item()))]);
  return call(module.use("assuming"), "run", literal(reader), literal(source), code, assumed);
}
