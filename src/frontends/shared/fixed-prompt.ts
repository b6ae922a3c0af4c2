import type { Expression } from "../../ir/expressions.js";
import { formatExpression } from "../../ir/format-expression.js";
import type { StepOf } from "../../ir/workflow.js";
import type { Conversion } from "../writer.js";
import { writtenIn } from "./fixed-values.js";

/** For formats that give an agent one fixed text. A system prompt begins it. `why` is for a value that is not fixed. */
export function fixedPrompt(step: StepOf<"agent">, { workflow, lose }: Conversion, why: string): string {
  const loseValue = (value: Expression) =>
    lose(value.span, `The value \`${formatExpression(value)}\` in the prompt of \`${step.id}\``, why);
  const spell = (text: Expression) => writtenIn(text, workflow.constants, loseValue);
  const lead = step.systemPrompt && spell(step.systemPrompt).trimEnd();
  return lead ? `${lead}\n\n${spell(step.prompt)}` : spell(step.prompt);
}
