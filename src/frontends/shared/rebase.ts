import { dirname } from "node:path";
import type { Span } from "../../ir/source.js";
import { relativeAcrossLinks } from "../../support/file-paths.js";
import type { Conversion } from "../writer.js";

/** The file that is included at `namedAt`, as a path from the output's folder. */
export function pathFromOut({ included, out }: Conversion, namedAt: Span): string | undefined {
  const path = included.get(namedAt);
  return path === undefined ? undefined : relativeAcrossLinks(dirname(out), path);
}
