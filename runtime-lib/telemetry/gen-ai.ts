import type { SpendRecord } from "../journal/records.js";
import { field } from "../values.js";

/** The GenAI conventions' names for those providers and agent CLIs that wfc spells otherwise. */
const PROVIDERS = { google: "gcp.gemini", mistral: "mistral_ai", claude: "anthropic", codex: "openai" };

/** What the span of a model or agent step says of its `inputs`, and of what it was charged. */
export function modelAttributes(inputs: unknown, charges: SpendRecord[]): Record<string, string | number | undefined> {
  const [cli, provider] = [field(inputs, "cli"), charges[0]?.provider];
  const total = (key: "input_tokens" | "output_tokens" | "usd") =>
    charges[0]?.[key] === undefined ? undefined : charges.reduce((sum, charge) => sum + (charge[key] ?? 0), 0);
  return {
    "wfc.step.cost_usd": total("usd"),
    "gen_ai.provider.name": field(PROVIDERS, provider ?? cli) ?? provider,
    "gen_ai.agent.name": cli,
    "gen_ai.request.model": field(inputs, "model"),
    "gen_ai.usage.input_tokens": total("input_tokens"),
    "gen_ai.usage.output_tokens": total("output_tokens"),
  };
}
