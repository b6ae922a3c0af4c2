import { nearest } from "../../../runtime-lib/nearest.js";
import { PROVIDER_NAMES } from "../../builtins/providers.js";
import { allSteps } from "../../ir/walk.js";
import type { Rule } from "./rule.js";

export const providersExist: Rule = ({ workflow, diagnostics }) => {
  for (const step of allSteps(workflow)) {
    if (step.kind !== "llm" || PROVIDER_NAMES.includes(step.model.provider.text) || step.model.provider.inModule)
      continue;
    const { text: name, span } = step.model.provider;
    if (nearest(name, PROVIDER_NAMES, 2) === undefined)
      diagnostics.add("not-built-in", span, { what: "provider", name });
    else diagnostics.add("unknown-provider", span, { name, known: PROVIDER_NAMES });
  }
};
