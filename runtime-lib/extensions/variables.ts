// `${NAME}` and `${NAME:-default}` in a workflow's settings for a server or service.
import type { Environment } from "../environment.js";
import { Refusal } from "../errors.js";
import { mapStrings } from "../values.js";

const REFERENCE = /\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

const ALLOWED = `AI_GATEWAY_API_KEY ANTHROPIC_API_KEY CEREBRAS_API_KEY GOOGLE_GENERATIVE_AI_API_KEY GROQ_API_KEY
  MISTRAL_API_KEY OPENAI_API_KEY COMPOSIO_API_KEY COMPOSIO_CONNECTED_ACCOUNT_ID COMPOSIO_ENTITY_ID COMPOSIO_USER_ID
  COMPOSIO_TOOLKIT_VERSION_GITHUB COMPOSIO_TOOLKIT_VERSION_LINEAR GITHUB_TOKEN MCP_AUTH_TOKEN MCP_SERVER_URL NODE_ENV
  HOME PATH`;

function isAllowed(name: string): boolean {
  // Only from the process: a workflow's `env`, or a `.env` that came with it, must not widen its own allowance.
  const names = `${ALLOWED} ${process.env.RUNEFLOW_ENV_ALLOWLIST ?? ""}`.split(/[\s,]+/);
  return names.includes(name) || names.includes("*");
}

const fill = <T>(settings: T, valueFor: (name: string, fallback?: string) => string) =>
  mapStrings(
    settings,
    (text) => text.replace(REFERENCE, (_, name, fallback) => valueFor(name, fallback)),
    (key) => key,
  ) as T;

export function variablesIn(settings: unknown): string[] {
  const names: string[] = [];
  fill(settings, (name) => {
    names.push(name);
    return "";
  });
  return names;
}

/** Refuses a variable that is not allowed, or not set. `owner` is as in "The MCP server docs". */
export function expandVariables<T>(settings: T, environment: Environment, owner: string): T {
  const forbidden = [...new Set(variablesIn(settings))].filter((name) => !isAllowed(name));
  if (forbidden.length > 0) {
    throw new Refusal(
      `${owner} wants ${forbidden.join(" and ")}, which a workflow may not read unasked.\n` +
        `To allow that, set RUNEFLOW_ENV_ALLOWLIST=${forbidden.join(",")}.`,
    );
  }
  return fill(settings, (name, fallback) => {
    const value = environment.settings[name] || fallback;
    if (value === undefined) throw missingVariable(owner, name);
    return value;
  });
}

export const missingVariable = (owner: string, name: string): Refusal =>
  new Refusal(`${owner} needs ${name}. Set it in the environment or in .env.`);
