import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import type { Command, Expression } from "../../ir/expressions.js";
import { formatExpression } from "../../ir/format-expression.js";
import { spanWithin } from "../../ir/source.js";
import { ANY, membersOf, NUMBER, type Type } from "../../ir/types.js";
import { allSteps, commandsOf } from "../../ir/walk.js";
import { compileCommand } from "../../shell/compile.js";
import type { Hazard } from "../../shell/hazards.js";
import { LIMITS, LimitExceeded } from "../../support/limits.js";
import { findMismatch } from "../compare.js";
import type { Rule } from "./rule.js";

/** Compiles each command, and reports what is no shell, and values that a shell would run. */
export const commandsKeepValuesData: Rule = ({ workflow, analysis, diagnostics }) => {
  for (const step of allSteps(workflow)) {
    for (const command of commandsOf(step)) {
      if (command.placeholders.some(({ value }) => value.kind === "invalid")) continue;
      const supplied =
        step.kind === "shell" ? { env: step.env, stdin: command === step.command ? step.stdin : undefined } : {};
      try {
        const { script, hazards } = compileCommand(command, supplied);
        analysis.scripts.set(command, script);
        for (const hazard of hazards) {
          const type = "value" in hazard ? analysis.expressions.get(hazard.value)?.type : undefined;
          if (!isHarmless(hazard, type ?? ANY)) report(command, hazard, diagnostics);
        }
      } catch (error) {
        if (!(error instanceof LimitExceeded || error instanceof RangeError)) throw error;
        const what = `a command that nests too deep, or calls its own functions more than ${LIMITS.shellCalls} times`;
        diagnostics.add("limit-exceeded", command.text.span, { what });
      }
    }
  }
};

function isHarmless({ kind }: Hazard, type: Type): boolean {
  if (kind === "program") return membersOf(type).every((member) => member.kind === "literal");
  const isNumber = type.kind !== "any" && !findMismatch(type, NUMBER, "assignable");
  return isNumber && (kind === "arithmetic" || kind === "interpreted");
}

function report({ text }: Command, hazard: Hazard, diagnostics: Diagnostics): void {
  switch (hazard.kind) {
    case "syntax":
      diagnostics.add("shell-syntax", spanWithin(text, hazard.start, hazard.end), hazard);
      break;
    case "bash":
      diagnostics.add("not-posix", spanWithin(text, hazard.start, hazard.end), hazard);
      break;
    case "escaped-blank":
      diagnostics.add("format-advice", spanWithin(text, hazard.start, hazard.end), {
        message: "A blank follows this backslash, so the next line is a command of its own.",
        help: "Remove the blanks at the end of the line.",
      });
      break;
    case "misplaced":
      diagnostics.add("misplaced-value", hazard.value.span, hazard);
      break;
    case "interpreted":
      diagnostics.add("interpreted-value", hazard.value.span, { value: spell(hazard.value).value, by: hazard.by });
      break;
    default: {
      const { value, placeholder } = spell(hazard.value);
      const safeForm = hazard.safeForm.replaceAll("VALUE", () => placeholder);
      const by = hazard.kind === "program" ? undefined : hazard.by;
      diagnostics.add("evaluated-value", hazard.value.span, { value, by, safeForm });
    }
  }
}

/** A format with placeholders of its own gives the value the span of the whole placeholder. */
function spell(expression: Expression): { value: string; placeholder: string } {
  const { source, start, end } = expression.span;
  const [written, name] = /^\{\{(.+)\}\}$/.exec(source.text.slice(start, end)) ?? [];
  const value = name?.trim() ?? formatExpression(expression);
  return { value, placeholder: written ?? `{{ ${value} }}` };
}
