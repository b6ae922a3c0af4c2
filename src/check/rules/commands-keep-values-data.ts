import type { Command, Expression } from "../../ir/expressions.js";
import { formatExpression } from "../../ir/format-expression.js";
import { spanWithin } from "../../ir/source.js";
import { NUMBER } from "../../ir/types.js";
import { allSteps, commandsOf } from "../../ir/walk.js";
import { compileCommand } from "../../shell/compile.js";
import type { Hazard } from "../../shell/hazards.js";
import { findMismatch } from "../compare.js";
import type { Rule } from "./rule.js";

/** Compiles each command, and reports what is no shell, and values that a shell would run. */
export const commandsKeepValuesData: Rule = ({ workflow, analysis, diagnostics }) => {
  const isNumber = (value: Expression) => {
    const type = analysis.expressions.get(value)?.type;
    return type !== undefined && type.kind !== "any" && !findMismatch(type, NUMBER, "assignable");
  };

  function report({ text }: Command, hazard: Hazard): void {
    if (hazard.kind === "syntax" || hazard.kind === "bash") {
      const span = spanWithin(text, hazard.start, hazard.end);
      if (hazard.kind === "syntax") diagnostics.add("shell-syntax", span, hazard);
      else diagnostics.add("not-posix", span, hazard);
      return;
    }
    const { span } = hazard.value;
    const value = formatExpression(hazard.value);
    if (hazard.kind === "misplaced") diagnostics.add("misplaced-value", span, hazard);
    else if (hazard.kind === "interpreted") {
      if (!isNumber(hazard.value)) diagnostics.add("interpreted-value", span, { value, by: hazard.by });
    } else if (hazard.kind === "evaluated" || !isNumber(hazard.value)) {
      diagnostics.add("evaluated-value", span, {
        value,
        by: hazard.by,
        safeForm: hazard.safeForm.replaceAll("VALUE", () => `{{ ${value} }}`),
      });
    }
  }

  for (const step of allSteps(workflow)) {
    for (const command of commandsOf(step)) {
      if (command.placeholders.some(({ value }) => value.kind === "invalid")) continue;
      const supplied =
        step.kind === "shell" ? { env: step.env, stdin: command === step.command ? step.stdin : undefined } : {};
      const { script, hazards } = compileCommand(command, supplied);
      analysis.scripts.set(command, script);
      for (const hazard of hazards) report(command, hazard);
    }
  }
};
