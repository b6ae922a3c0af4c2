import { agentsHonourTheirSettings } from "./agents-honour-their-settings.js";
import { calleesShareTheRun } from "./callees-share-the-run.js";
import { commandsKeepValuesData } from "./commands-keep-values-data.js";
import { defaultsFitTheirInputs } from "./defaults-fit-their-inputs.js";
import { jumpsGoForward } from "./jumps-go-forward.js";
import { needsFormAGraph } from "./needs-form-a-graph.js";
import { providersExist } from "./providers-exist.js";
import type { Rule } from "./rule.js";
import { stepIdsAreUnique } from "./step-ids-are-unique.js";
import { stepsAreReachable } from "./steps-are-reachable.js";
import { toolsExist } from "./tools-exist.js";

export const RULES: Rule[] = [
  stepIdsAreUnique,
  jumpsGoForward,
  stepsAreReachable,
  needsFormAGraph,
  toolsExist,
  providersExist,
  calleesShareTheRun,
  agentsHonourTheirSettings,
  defaultsFitTheirInputs,
  commandsKeepValuesData,
];
