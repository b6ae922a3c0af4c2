// What needs upstream's hosted service is refused by name.
import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import { childOf } from "../shared/lookup.js";
import type { Mapping } from "../shared/tree.js";
import type { StrictFields } from "./strict-fields.js";

export const HOSTED_IN_FLOW = {
  triggers: "a resident event router",
  workspace: "mounts and scoped credentials",
  tools: "mounts and scoped credentials",
  communication: "the message broker",
};

export const HOSTED_IN_STEP = { memory: "the history store", secrets: "credentials from the host" };

const INTEGRATIONS = ["slack", "github", "linear"];

/** An empty list asks for nothing. */
export function refuseHosted(fields: StrictFields, features: Record<string, string>): void {
  for (const [key, needs] of Object.entries(features)) {
    const node = fields.node(key);
    if (!node || node.kind === "invalid" || (node.kind === "list" && node.items.length === 0)) continue;
    fields.diagnostics.add("needs-hosted-service", fields.keySpan(key), { feature: `\`${key}\``, needs });
  }
}

export function refuseTransport(step: StrictFields): void {
  const transport = step.choice("transport");
  if (!transport || transport === "direct") return;
  const details = { feature: `\`transport: ${transport}\``, needs: HOSTED_IN_FLOW.communication };
  step.diagnostics.add("needs-hosted-service", step.keySpan("transport"), details);
}

/** Gives whether the step is an integration's. Those have the service's name for a key, and no `type`. */
export function refuseIntegration(step: Mapping, diagnostics: Diagnostics): boolean {
  const service = childOf(step, "type")
    ? undefined
    : step.pairs.find(({ key }) => INTEGRATIONS.includes(key.text))?.key;
  if (service)
    diagnostics.add("needs-hosted-service", service.span, {
      feature: `A \`${service.text}\` step`,
      needs: "a connected integration",
    });
  return service !== undefined;
}
