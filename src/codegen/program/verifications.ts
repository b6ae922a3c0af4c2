import type { Expression } from "../../ir/expressions.js";
import { formatExpression } from "../../ir/format-expression.js";
import type { Verification } from "../../ir/workflow.js";
import { unreachable } from "../../support/unreachable.js";
import { call, literal, object, optionalLiteral } from "./code.js";
import type { Emitter } from "./emitter.js";
import { emitCondition } from "./expressions/operators.js";
import { emitCommand, emitText } from "./expressions/texts.js";
import { emit, emitLoose, emitNeeded } from "./expressions/values.js";

export function emitVerification(emitter: Emitter, check: Verification): string {
  const { module } = emitter;
  const subject = "subject" in check ? check.subject : undefined;
  const own = emitCheck(emitter, check);
  const code = subject
    ? call(module.use("within"), emit(emitter, subject), literal(formatExpression(subject)), own)
    : own;
  return check.label === undefined ? code : call(module.use("labelled"), literal(check.label), code);
}

function emitCheck(emitter: Emitter, check: Verification): string {
  const { module } = emitter;
  const path = "path" in check ? emitText(emitter, check.path) : undefined;
  switch (check.kind) {
    case "contains":
      return call(module.use("contains"), emitText(emitter, check.text));
    case "matches":
      return call(module.use("matching"), emitText(emitter, check.pattern), optionalLiteral(check.flags));
    case "word-count":
      return call(module.use("wordCount"), literal({ min: check.min, max: check.max }));
    case "schema":
      return call(
        module.use("conforms"),
        check.subject ? emit(emitter, check.subject) : "result",
        module.validator(`${emitter.reader} check`, check.schema.json, { keepsNull: true }),
      );
    case "condition":
      return emitHolds(emitter, check.condition);
    case "command":
      return call(
        module.use("commandPasses"),
        object(emitCommand(emitter, check.command)),
        literal(check.command.text.value.trim()),
      );
    case "wrote":
      return call(module.use("wrote"), path);
    case "file-exists":
      return call(module.use("pathExists"), path);
    case "file-not-empty":
      return call(module.use("fileNotEmpty"), path);
    case "section":
      return call(module.use("containsSection"), path, emitText(emitter, check.heading));
    case "frontmatter-field":
      return call(module.use("frontmatterField"), path, literal(check.field), literal(check.allowed));
    case "artifact":
      return call(module.use("artifact"), path, literal(check.sections), literal(check.fields));
    default:
      return unreachable(check);
  }
}

/** What a forbidden pattern matched says more than the pattern does. */
function emitHolds(emitter: Emitter, condition: Expression): string {
  const { module } = emitter;
  const negated = condition.kind === "not" ? condition.operand : undefined;
  if (negated?.kind !== "binary" || negated.operator !== "matches")
    return call(module.use("holds"), emitCondition(emitter, condition), literal(formatExpression(condition)));
  const { left, right } = negated;
  return call(
    module.use("notMatching"),
    emitLoose(emitter, left).code,
    emitNeeded(emitter, right),
    literal(formatExpression(left)),
  );
}
