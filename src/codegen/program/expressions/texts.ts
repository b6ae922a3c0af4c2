// The code for texts and commands that have placeholders.
import type { Command, Expression, ExpressionOf } from "../../../ir/expressions.js";
import { formatExpression } from "../../../ir/format-expression.js";
import { array, call, lineByLine, linesOf, literal, longText, templateText } from "../code.js";
import type { Emitter } from "../emitter.js";
import { isSurely } from "./facts.js";
import { emit, emitNeeded } from "./values.js";

type Parts = ExpressionOf<"template">["parts"];

/** One template literal, which can stand anywhere. */
export function emitTemplate(emitter: Emitter, parts: Parts): string {
  const { module, inUrl } = emitter;
  const tag = inUrl ? module.use(module.isRehearsal ? "rehearsedAddress" : "webAddress") : "";
  return `${tag}\`${templateLines({ ...emitter, inUrl: false }, parts, emitNeeded).join("")}\``;
}

/** For a setting that is always text, as an argument or a field. */
export const emitText = (emitter: Emitter, text: Expression): string => emitLines(emitter, text, emitNeeded);

/** In a prompt, what is missing reads as nothing. */
export const emitPrompt = (emitter: Emitter, prompt: Expression): string => emitLines(emitter, prompt, emit);

/** The fields of the runtime's `Command`. */
export function emitCommand(emitter: Emitter, command: Command): { script: string; values: string | undefined } {
  const script = emitter.analysis.scripts.get(command);
  if (!script) throw new Error("A command was not checked.");
  const values = script.values.map(({ expression, inArithmetic }) => {
    const code = emitNeeded(emitter, expression);
    return inArithmetic && !emitter.module.isRehearsal
      ? call(emitter.module.use("wholeNumber"), code, literal(formatExpression(expression)))
      : code;
  });
  return { script: longText(script.source), values: values.length > 0 ? array(values) : undefined };
}

function emitLines(emitter: Emitter, text: Expression, emitValue: typeof emit): string {
  if (text.kind === "literal" && typeof text.value === "string") return longText(text.value);
  if (text.kind !== "template") return emit(emitter, text);
  const lines = templateLines(emitter, text.parts, emitValue);
  const quoted = (inside: string) => `\`${inside}\``;
  return lineByLine(lines.map(quoted), quoted(lines.join("")));
}

/** What stands between the backticks, for each line of the text. */
function templateLines(emitter: Emitter, parts: Parts, emitValue: typeof emit): string[] {
  const lines: string[] = [];
  let line = "";
  for (const part of parts) {
    if (typeof part !== "string") {
      const code = emitValue(emitter, part);
      line += `\${${isSurely("string", emitter, part) ? code : call(emitter.module.use("text"), code)}}`;
      continue;
    }
    for (const piece of linesOf(part)) {
      line += templateText(piece);
      if (!piece.endsWith("\n")) continue;
      lines.push(line);
      line = "";
    }
  }
  return line === "" ? lines : [...lines, line];
}
