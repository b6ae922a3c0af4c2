import { dirname, isAbsolute, resolve } from "node:path";
import { pathFromOut } from "../../shared/rebase.js";
import type { Conversion } from "../../writer.js";

/** A path with whatever quotes it stands in, and those that these are escaped for. */
const QUOTED = /^([\\"']*)(.*?)([\\"']*)$/s;

/**
 * Markdown is written as its author left it, with prose, blocks and comments.
 * Only its paths have to follow the move.
 */
export function moveDocument(conversion: Conversion): string {
  const { source } = conversion.workflow.span;
  if (resolve(dirname(source.path)) === resolve(dirname(conversion.out))) return source.text;
  // A block that is used twice names its files twice.
  const own = [...conversion.included.keys()].filter((span) => span.source === source);
  const places = [...new Map(own.map((span) => [span.start, span])).values()].sort((a, b) => a.start - b.start);
  let [text, end] = ["", 0];
  for (const span of places) {
    const [, open = "", old = "", close = ""] = QUOTED.exec(source.text.slice(span.start, span.end)) ?? [];
    const path = isAbsolute(old) ? old : (pathFromOut(conversion, span) ?? old);
    if (path !== old && (open ? /["'\\\n]|\{\{/ : /[^\p{L}\p{N}_./@+ -]/u).test(path))
      conversion.lose(span, "This path", `From the output's folder it is ${path}, which cannot stand in this place.`);
    text += source.text.slice(end, span.start) + open + path + close;
    end = span.end;
  }
  return text + source.text.slice(end);
}
