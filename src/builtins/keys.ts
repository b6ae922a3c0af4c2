import { COMPOSIO_KEY } from "../../runtime-lib/composio/names.js";
import { variablesIn } from "../../runtime-lib/extensions/variables.js";
import { allSteps, withCallees } from "../ir/walk.js";
import type { Step, Workflow } from "../ir/workflow.js";
import { PROVIDERS } from "./providers.js";
import { TOOLS } from "./tools.js";

interface Key {
  provider: string;
  variable: string;
  /** Whether it is needed is settled later than for other keys. */
  isOptional?: true;
}

const key = (provider: string, variable: string | undefined, isOptional: boolean): Key | undefined =>
  variable ? { provider, variable, ...(isOptional && { isOptional }) } : undefined;

const providerKey = (name: string, isOptional: boolean) => key(name, PROVIDERS.get(name)?.keyVariable, isOptional);

/** The variable with which the step signs in to a model's provider or to a service. */
export function keyOf(step: Step): Key | undefined {
  if (step.kind === "llm") return providerKey(step.model.provider.text, step.model.provider.inModule !== undefined);
  if (step.kind !== "tool") return undefined;
  const service = TOOLS.get(step.tool.text)?.service;
  return service && key(service.name, service.keyVariable, step.tool.binding !== undefined);
}

/** Every machine has its own. */
const AMBIENT = ["HOME", "PATH"];

/** The variables that a run may read: those of its steps, of their servers, and of what its module may call on. */
export function keysOf(root: Workflow): Key[] {
  const { providers = [], usesComposio } = root.runtime ?? {};
  const composioKey = key("composio", COMPOSIO_KEY, true);
  const keys = withCallees(root).flatMap((workflow) =>
    allSteps(workflow).flatMap((step) => {
      // A provider that the module has replaced is among `providers` if it can still be reached.
      if (step.kind === "llm" && step.model.provider.inModule) return [];
      const origin = step.kind === "tool" ? step.tool.binding?.origin : undefined;
      const read = (settings: unknown) =>
        variablesIn(settings).map((name) => key("", AMBIENT.includes(name) ? undefined : name, true));
      if (origin?.kind === "server") return read(workflow.mcpServers?.[origin.server]);
      return origin?.kind === "composio" ? [composioKey, ...read(workflow.composio)] : keyOf(step);
    }),
  );
  const all = [...keys, ...providers.map((name) => providerKey(name, true)), usesComposio ? composioKey : undefined];
  return [...new Map(all.flatMap((one) => (one ? [[JSON.stringify(one), one]] : []))).values()];
}
