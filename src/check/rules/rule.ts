import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import type { Workflow } from "../../ir/workflow.js";
import type { Analysis } from "../analysis.js";
import type { Places } from "../places.js";

/** Something that must hold of a workflow. A rule reads the typed IR, and knows nothing of other rules. */
export type Rule = (subject: {
  workflow: Workflow;
  analysis: Analysis;
  places: Places;
  diagnostics: Diagnostics;
}) => void | Promise<void>;
