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

function renderOne({ severity, code, message, help, span, note }: Diagnostic, paint: Paint): string {
  const style: Style = severity === "error" ? "red" : "yellow";
  const lineOf = (place: Span) => positionOf(place.source, place.start).line;
  const margin = " ".repeat(String(Math.max(lineOf(span), note ? lineOf(note.span) : 0)).length);
  const gutter = (label = "") => paint("blue", `${label.padStart(margin.length)} |`);
  const address = (arrow: string, place: Span) => {
    const { line, column } = positionOf(place.source, place.start);
    return `${margin}${paint("blue", arrow)} ${printable(place.source.path)}:${line}:${column}`;
  };
  const frame = (place: Span, mark: string, markStyle: Style, label = "") => {
    const { text, offset, width } = excerpt(place);
    const marks = paint(markStyle, `${mark.repeat(width)} ${printable(label)}`.trimEnd());
    return [`${gutter(String(lineOf(place)))} ${text}`.trimEnd(), `${gutter()} ${" ".repeat(offset)}${marks}`];
  };

  const frames = span.source.text === "" ? [] : [frame(span, "^", style)];
  if (note) {
    const noted = frame(note.span, "-", "blue", note.label);
    if (note.span.source !== span.source) frames.push([address(":::", note.span), ...noted]);
    else if (note.span.start < span.start) frames.unshift(noted);
    else frames.push(noted);
  }
  return [
    `${paint("bold", paint(style, `${severity}[${code}]`))}${paint("bold", `: ${printable(message)}`)}`,
    address("-->", span),
    ...frames.flatMap((rows) => [gutter(), ...rows]),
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
