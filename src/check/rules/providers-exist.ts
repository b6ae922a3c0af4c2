import { nearest } from "../../../runtime-lib/nearest.js";
import { DEFAULT_PROVIDER, PROVIDERS } from "../../builtins/providers.js";
import { allSteps } from "../../ir/walk.js";
import type { Rule } from "./rule.js";

export const providersExist: Rule = ({ workflow, diagnostics }) => {
  const known = [...PROVIDERS.keys(), DEFAULT_PROVIDER];
  for (const step of allSteps(workflow)) {
    if (step.kind !== "llm" || known.includes(step.model.provider.text) || step.model.provider.inModule) continue;
    const { text: name, span } = step.model.provider;
    if (nearest(name, known, 2) === undefined) diagnostics.add("not-built-in", span, { what: "provider", name });
    else diagnostics.add("unknown-provider", span, { name, known });
  }
};
