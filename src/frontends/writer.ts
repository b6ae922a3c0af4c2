// What a format needs in order to be a target of `wfc import`.
import type { Span } from "../ir/source.js";
import type { Workflow } from "../ir/workflow.js";
import type { Comments } from "./comments.js";

/** One workflow, free of errors, on its way to another file. */
export interface Conversion {
  workflow: Workflow;
  /** Where the result will stand, as the user named it. */
  out: string;
  /** The files that the workflow includes or calls, by the place that names each. Paths are as `out` is. */
  included: ReadonlyMap<Span, string>;
  comments: Comments;
  /** Reports what the format cannot say. The writer goes on without it, so that all losses are listed at once. */
  lose(span: Span, what: string, why: string): void;
}

export interface Writer {
  /** A file name that is read as this format. It stands for `out` when the result is printed. */
  usualPath: string;
  /** The names that a file in this format can have. */
  extension: RegExp;
  /** A name that this format keeps for a project's settings. */
  settingsFile?: string;
  write(conversion: Conversion): string;
  /** Puts one-line notes into what `write` gave, where its next reader will see them. */
  annotate(text: string, notes: string[]): string;
}
