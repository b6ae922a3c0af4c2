// `wfc import`: text → IR → text in another format.
import { basename } from "node:path";
import type { Diagnostics } from "../diagnostics/diagnostics.js";
import { positionOf } from "../diagnostics/position.js";
import { commentsOf } from "../frontends/comments.js";
import { adoptPlainSkill, fileOfSkill } from "../frontends/plain-skill.js";
import { isDataFile } from "../frontends/read-any.js";
import type { Conversion, Writer } from "../frontends/writer.js";
import { withoutWastedOptimising } from "../support/optimiser.js";
import { type CompileOptions, checkFile } from "./compile.js";
import { reportIdleKeys, reportToolSchemas } from "./left-behind.js";

export interface Converted {
  diagnostics: Diagnostics;
  /** The real paths of the workflow and of all that it includes. */
  sources: ReadonlySet<string>;
  /** Absent if the workflow has errors, or if something would be lost. */
  text?: string;
}

/** Writes nothing. With `lossy`, what the format cannot say is left out, and noted in the text. */
export async function convertFile(
  path: string,
  writer: Writer,
  out: string,
  { lossy = false, ...options }: CompileOptions & { lossy?: boolean } = {},
): Promise<Converted> {
  const {
    diagnostics,
    sources,
    included,
    idleKeys = [],
    typed,
  } = await checkFile(fileOfSkill(path), {
    ...options,
    prepare: adoptPlainSkill,
  });
  if (!typed) return { diagnostics, sources };
  const { workflow } = typed;

  const notes = new Set<string>();
  const lose: Conversion["lose"] = (span, what, why) => {
    diagnostics.add(lossy ? "lost-in-conversion" : "cannot-convert", span, { what, why });
    const place = `${basename(span.source.path)}:${positionOf(span.source, span.start).line}`;
    notes.add(`Lost in conversion from ${place}: ${what}. ${why}`.replace(/\s+/g, " "));
  };
  const text = withoutWastedOptimising(workflow.span.source, () =>
    writer.write({ workflow, out, included, comments: commentsOf(workflow), lose }),
  );
  if (diagnostics.hasErrors) return { diagnostics, sources };
  reportIdleKeys(workflow, idleKeys, diagnostics);
  if (!isDataFile(out)) reportToolSchemas(workflow, out, diagnostics);
  return { diagnostics, sources, text: notes.size > 0 ? writer.annotate(text, [...notes]) : text };
}
