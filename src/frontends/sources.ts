import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { codeOf, messageOf } from "../../runtime-lib/errors.js";
import { nearest } from "../../runtime-lib/nearest.js";
import { EncodingError, readText } from "../../runtime-lib/read-text.js";
import { suggestion } from "../diagnostics/define.js";
import type { Diagnostics } from "../diagnostics/diagnostics.js";
import { type Source, type Span, startOf } from "../ir/source.js";
import { joinAcrossLinks } from "../support/file-paths.js";
import { LIMITS } from "../support/limits.js";
import { WORKFLOW_FILES } from "./flowai/project.js";
import { USUAL_PATHS } from "./usual-paths.js";

/** The workflow file that a folder stands for, if `path` is such a folder. */
export function workflowOfFolder(path: string, exists: (path: string) => boolean = existsSync): string | undefined {
  return WORKFLOW_FILES.map((name) => join(path, name)).find((file) => exists(file));
}

/** A path that `source` names, as the user would name it. */
export function besideSource(source: Source, path: string): string {
  return joinAcrossLinks(dirname(source.path), path);
}

export const sourceOf = (path: string, text: string): Source => ({
  path,
  text: text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"),
});

/** Reads a file, or reports why not at `namedAt`, the place that names it. */
export function readSource(
  path: string,
  diagnostics: Diagnostics,
  namedAt: Span = startOf({ path, text: "" }),
): Source | undefined {
  const refuse = (cause: string, help: string) =>
    void diagnostics.add("unreadable-file", namedAt, { path, cause, help });
  const refuseBytes = () =>
    refuse("it is not UTF-8 text", "Save it again with the encoding UTF-8. Windows PowerShell's `>` writes UTF-16.");
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) return refuse("it is a folder", "Name a file in it.");
    if (!stats.isFile() && !stats.isFIFO()) return refuse("it is not a file", "Name the workflow's file.");
    if (stats.size > LIMITS.fileBytes) {
      return void diagnostics.add("limit-exceeded", namedAt, {
        what: `\`${path}\` is larger than ${LIMITS.fileBytes / 2 ** 20} MB`,
      });
    }
    const text = readText(path);
    return text.includes("\0") ? refuseBytes() : sourceOf(path, text);
  } catch (error) {
    if (error instanceof EncodingError) return refuseBytes();
    if (codeOf(error) !== "ENOENT") return refuse(messageOf(error), "Check the path and its permissions.");
    const similar = similarFile(path);
    return refuse("there is no such file", similar ? suggestion(similar) : "Check the path.");
  }
}

/** Other tools take a workflow's bare name, so that is tried first. */
function similarFile(path: string): string | undefined {
  const named = Object.values(USUAL_PATHS).map(({ pathFor }) => pathFor(path));
  return named.find((file) => existsSync(file)) ?? neighbourOf(path);
}

function neighbourOf(path: string): string | undefined {
  try {
    return nearest(basename(path), readdirSync(dirname(path)));
  } catch {
    return undefined; // The folder is missing too.
  }
}
