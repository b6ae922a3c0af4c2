import { AGENT_SETUPS } from "./agents.js";
import { expression } from "./expressions.js";
import type { Uses } from "./needs.js";

/** The job's own token reaches only its repository, and its pushes start no workflows. A secret can stand in for it. */
export const TOKEN = "secrets.GH_TOKEN || github.token";

const SOURCES = new Map([
  ["GITHUB_TOKEN", TOKEN],
  // What GitHub's MCP server reads.
  ["GITHUB_PERSONAL_ACCESS_TOKEN", TOKEN],
  ["GH_TOKEN", TOKEN],
  ["CODEX_API_KEY", "secrets.CODEX_API_KEY || secrets.OPENAI_API_KEY"],
]);

/** GitHub keeps the prefix `GITHUB_` for itself. */
export const isOwnSecretName = (name: string): boolean => /^(?!GITHUB_)[a-z_]\w*$/i.test(name);

export const isSecretName = (name: string): boolean => SOURCES.has(name) || isOwnSecretName(name);

/** The variables that carry secrets to the script. One that the repository lacks is empty, which counts as unset. */
export function secretVariables({ secrets, agents, commands }: Uses, chosen: string[]): Record<string, string> {
  const names = [
    ...secrets,
    ...chosen,
    ...agents.flatMap(({ cli, model }) => AGENT_SETUPS.get(cli)?.keys(model) ?? []),
    ...(commands.some((command) => /\bgh\s/.test(command)) ? ["GH_TOKEN"] : []),
  ];
  return Object.fromEntries(names.sort().map((name) => [name, expression(SOURCES.get(name) ?? `secrets.${name}`)]));
}
