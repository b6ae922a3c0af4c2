import type { Program } from "typescript/sync";
import { messageOf } from "../../../runtime-lib/errors.js";
import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import { type SourceText, spanWithin } from "../../ir/source.js";

/** V8 has the last word on syntax, since it runs the code. Nothing is run here. */
export function syntaxProblem(code: string): string | undefined {
  try {
    new Function(`return (${code}\n)`);
    // `1); (2` fits between parentheses, but not between brackets.
    if (/[;\n]/.test(code)) new Function(`return [${code}\n]`);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** V8 does not say where the problem is, so TypeScript is asked, with the code in a file of its own. */
export const fileForSyntax = (code: string): string => `[${code}\n]`;

export function reportSyntax(
  code: SourceText,
  problem: string,
  file: string,
  program: Program,
  diagnostics: Diagnostics,
): void {
  const placeholder = /\{\{\s*(inputs|steps|const|item)\b.*?\}\}/.exec(code.value);
  if (placeholder) {
    diagnostics.add(
      "transform-syntax",
      spanWithin(code, placeholder.index, placeholder.index + placeholder[0].length),
      {
        problem: "placeholders are not filled in here",
        help: "Pass the value under `input:`, and read it as `input`.",
      },
    );
    return;
  }
  const [first] = program.getSyntacticDiagnostics(file);
  const at = (position: number) => Math.max(0, Math.min(position - 1, code.value.length));
  const [start, end] = first ? [at(first.pos), at(first.end)] : [0, code.value.length];
  const isCutShort = start === code.value.length;
  diagnostics.add("transform-syntax", spanWithin(code, start, end), {
    problem: isCutShort
      ? "it ends too early"
      : problem.replace(/^\w/, (letter) => letter.toLowerCase()).replace(/'(.+)'/, "`$1`"),
    help: isCutShort ? "Close its brackets and quotes." : undefined,
  });
}
