// The types of steps' results.
import { signatureOf } from "../builtins/tools.js";
import { ANY, arrayOf, BOOLEAN, INTEGER, NEVER, NULL, objectOf, oneOf, STRING, type Type, union } from "../ir/types.js";
import { skipConditions } from "../ir/walk.js";
import type { Step, StepOf } from "../ir/workflow.js";
import { unreachable } from "../support/unreachable.js";
import type { Analyses } from "./analysis.js";

const PROCESS_RESULT = objectOf({ stdout: STRING, stderr: STRING, exit_code: INTEGER });

const AGENT_RESULT = objectOf({ summary: STRING, artifacts: arrayOf(STRING) });

/** What a command gives before its `out` narrows that. */
export function commandResult({ parse }: StepOf<"shell">): Type {
  return parse ? { json: ANY, lines: arrayOf(STRING), text: STRING }[parse] : PROCESS_RESULT;
}

export function answerType({ schema, choices }: StepOf<"gate">): Type {
  if (schema) return schema.type;
  const items = choices?.kind === "array" ? choices.items : [];
  const literals = items.flatMap((item) => (item.kind === "literal" ? String(item.value) : []));
  return literals.length > 0 && literals.length === items.length ? oneOf(literals) : STRING;
}

/** The result of one run of the step, where its declaration alone tells. */
export function declaredResult(step: Step, callees: Analyses): Type | undefined {
  switch (step.kind) {
    case "tool": {
      const spec = signatureOf(step.tool);
      return step.out?.type ?? (spec ? spec.output : ANY);
    }
    case "agent":
      return step.schema?.type ?? AGENT_RESULT;
    case "llm":
      return step.schema.type;
    case "shell":
      return step.out?.type ?? commandResult(step);
    case "transform":
      return step.out?.type;
    case "gate":
      return objectOf({ answer: answerType(step) });
    case "fail":
      return NEVER;
    case "branch":
      return objectOf({
        matched: BOOLEAN,
        target: oneOf([step.whenTrue, step.whenFalse].map((jump) => (jump.to === "step" ? jump.id : jump.to))),
      });
    case "loop":
      return objectOf({ iterations: INTEGER });
    case "call":
      return callees.get(step.workflow)?.outputs ?? ANY;
    case "invalid":
      return ANY;
    case "parallel":
    case "sequence":
      return undefined;
    default:
      return unreachable(step);
  }
}

/** A fan-out gives an array, with `null` for an item that failed or was skipped. */
export function wholeResult(step: Step, own: Type): Type {
  if (!step.fanOut) return own;
  return arrayOf(step.allowFailure || skipConditions(step).item ? union([own, NULL]) : own);
}
