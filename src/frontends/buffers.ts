import { LIMITS } from "../support/limits.js";
import { realPath } from "../support/real-path.js";
import type { ReadFile } from "./loader.js";
import { readSource, sourceOf } from "./sources.js";

/** Reads the texts of `buffers`, which are by their paths, in place of those files. The last for a file counts. */
export function readingFrom(buffers: Iterable<readonly [path: string, text: string]>): ReadFile {
  const texts = new Map(Array.from(buffers, ([path, text]) => [realPath(path), text]));
  return (path, diagnostics, namedAt) => {
    const text = texts.get(realPath(path));
    // What is too large to check is refused in the words that `wfc check` has for it.
    return text === undefined || text.length > LIMITS.fileBytes
      ? readSource(path, diagnostics, namedAt)
      : sourceOf(path, text);
  };
}
