import type { Diagnostic } from "./diagnostics.js";
import { positionOf } from "./position.js";

function locate({ span, severity, code, message, help }: Diagnostic) {
  const { line, column } = positionOf(span.source, span.start);
  const end = positionOf(span.source, span.end);
  return {
    file: span.source.path,
    line,
    column,
    end_line: end.line,
    end_column: end.column,
    severity,
    code,
    message,
    help,
  };
}

export function renderJson(diagnostics: Diagnostic[]): string {
  const valid = diagnostics.every(({ severity }) => severity !== "error");
  return JSON.stringify({ valid, issues: diagnostics.map(locate) }, null, 2);
}

/** GitHub Actions' workflow commands, escaped as @actions/core does. */
export function renderGitHub(diagnostics: Diagnostic[]): string {
  const data = (text: string) => text.replace(/[%\r\n]/g, encodeURIComponent);
  const property = (text: string) => data(text).replace(/[:,]/g, encodeURIComponent);
  return diagnostics
    .map(locate)
    .map(({ file, line, column, end_line, end_column, severity, code, message, help }) => {
      const end = end_line === line ? `endColumn=${end_column}` : `endLine=${end_line}`;
      return `::${severity} file=${property(file)},line=${line},col=${column},${end},title=${code}::${data(`${message}\n${help}`)}`;
    })
    .join("\n");
}
