import { workflowCommand } from "../../runtime-lib/github-actions/commands.js";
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

export function reportOf(diagnostics: Diagnostic[]) {
  return { valid: diagnostics.every(({ severity }) => severity !== "error"), issues: diagnostics.map(locate) };
}

export const renderJson = (diagnostics: Diagnostic[]): string => JSON.stringify(reportOf(diagnostics), null, 2);

export function renderGitHub(diagnostics: Diagnostic[]): string {
  return diagnostics
    .map(locate)
    .map(({ file, line, column, end_line, end_column, severity, code, message, help }) => {
      const end: Record<string, number> = end_line === line ? { endColumn: end_column } : { endLine: end_line };
      return workflowCommand(severity, `${message}\n${help}`, { file, line, col: column, ...end, title: code });
    })
    .join("\n");
}
