import type { Source } from "../ir/source.js";
import type { Workflow } from "../ir/workflow.js";
import { flowai } from "./flowai/format.js";
import type { Loader } from "./loader.js";
import { relayflows } from "./relayflows/format.js";
import { runner } from "./runner/format.js";
import type { Mapping } from "./shared/tree.js";

/** A format whose files are YAML or JSON. */
export interface DataFormat {
  /** For the message about a file in no format. */
  looksLike: string;
  /** Also true of a file that is meant as one and is wrong or obsolete, so that `read` can say how. */
  recognises(root: Mapping, source: Source): boolean;
  read(root: Mapping, source: Source, loader: Loader): Workflow | undefined;
}

/** The first that recognises a file reads it. */
export const FORMATS: DataFormat[] = [flowai, runner, relayflows];
