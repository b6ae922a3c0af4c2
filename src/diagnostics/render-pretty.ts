import { plural, printable } from "../../runtime-lib/progress/format.js";
import type { Paint, Style } from "../../runtime-lib/progress/paint.js";
import type { Span } from "../ir/source.js";
import type { Diagnostic } from "./diagnostics.js";
import { positionOf } from "./position.js";

const WIDEST_LINE = 110;
const WIDE =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}\u3000-\u303f\u30fc\uff01-\uff60]/gu;

export function renderPretty(diagnostics: Diagnostic[], paint: Paint): string {
  return diagnostics.map((diagnostic) => renderOne(diagnostic, paint)).join("\n\n");
}

export function summarize(diagnostics: Diagnostic[], omitted: number): string {
  const count = (severity: string) => diagnostics.filter((diagnostic) => diagnostic.severity === severity).length;
  const counts = ["error", "warning"].filter(count).map((severity) => plural(count(severity), severity));
  const sample = diagnostics.find(({ severity }) => severity === "error") ?? diagnostics[0];
  return `${counts.join(" and ")}${omitted > 0 ? `, and ${omitted} more not shown` : ""}. For more, run \`wfc explain ${sample?.code}\`.`;
}

/** A stretch to underline. */
interface Mark {
  span: Span;
  sign: string;
  style: Style;
  label: string;
}

const lineOf = ({ source, start }: Span) => positionOf(source, start).line;

function renderOne({ severity, code, message, help, span, note }: Diagnostic, paint: Paint): string {
  const style: Style = severity === "error" ? "red" : "yellow";
  const margin = " ".repeat(String(Math.max(lineOf(span), note ? lineOf(note.span) : 0)).length);
  const gutter = (line: number | "" = "") => paint("blue", `${String(line).padStart(margin.length)} |`);
  const address = (arrow: string, { source, start }: Span) => {
    const { line, column } = positionOf(source, start);
    return `${margin}${paint("blue", arrow)} ${printable(source.path)}${source.text === "" ? "" : `:${line}:${column}`}`;
  };

  /** The lines of marks that are in one file, from top to bottom. */
  const frame = (marks: Mark[]) => {
    const rows = [gutter()];
    let last = { line: 0, text: "" };
    for (const mark of marks.sort((a, b) => a.span.start - b.span.start)) {
      const line = lineOf(mark.span);
      const { text, offset, width } = excerpt(mark.span);
      if (last.line > 0 && line > last.line + 1) rows.push(paint("blue", "..."));
      if (line !== last.line || text !== last.text) rows.push(`${gutter(line)} ${text}`.trimEnd());
      const [underline, label] = [mark.sign.repeat(width), printable(mark.label)];
      const isBeside = offset + width + label.length <= WIDEST_LINE || width < label.length;
      for (const row of isBeside || !label ? [`${underline} ${label}`.trimEnd()] : [underline, label])
        rows.push(`${gutter()} ${" ".repeat(offset)}${paint(mark.style, row)}`);
      last = { line, text };
    }
    return [...rows, gutter()];
  };

  const own: Mark = { span, sign: "^", style, label: "" };
  const noted: Mark[] = note ? [{ ...note, sign: "-", style: "blue" }] : [];
  const isElsewhere = note && note.span.source !== span.source;
  // A problem with the file as a whole has no line to show.
  const isWhole = span.end === 0 && !note;
  return [
    `${paint("bold", paint(style, `${severity}[${code}]`))}${paint("bold", `: ${printable(message)}`)}`,
    address("-->", span),
    ...(isWhole ? [] : frame(isElsewhere ? [own] : [own, ...noted])),
    ...(isElsewhere ? [address(":::", note.span), ...frame(noted)] : []),
    `${margin} ${paint("blue", "=")} ${paint("bold", "help:")} ${printable(help)}`,
  ].join("\n");
}

/** The span's first line, cut to fit, and the terminal columns that the span takes in it. */
function excerpt({ source, start, end }: Span): { text: string; offset: number; width: number } {
  const { lineText, column } = positionOf(source, start);
  const from = lineText.length > WIDEST_LINE ? Math.max(0, column - 1 - WIDEST_LINE / 2) : 0;
  const to = from + WIDEST_LINE;
  const show = (part: string) => printable(part).replaceAll("\t", "    ");
  const before = (from > 0 ? "…" : "") + show(lineText.slice(from, column - 1));
  const marked = show(lineText.slice(column - 1, Math.min(to, column - 1 + end - start)));
  const text = before + show(lineText.slice(column - 1, to)) + (to < lineText.length ? "…" : "");
  return { text, offset: columnsOf(before), width: Math.max(1, columnsOf(marked)) };
}

function columnsOf(text: string): number {
  return [...text.replace(/\p{Mark}/gu, "").replace(WIDE, "  ")].length;
}
