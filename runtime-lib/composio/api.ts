// Composio's REST API v3.1, with the requests that @composio/core 0.17 makes.
import { type Caller, type Envelope, envelopeOf, type ToolEntry } from "../extensions/foreign-tools.js";
import type { Reply } from "../services/reply.js";
import { type Api, type Service, serviceTool } from "../services/service.js";
import { kindOfStatus, type Trouble } from "../services/trouble.js";
import { field, text } from "../values.js";
import { COMPOSIO_KEY, slugOf, toolkitOf } from "./names.js";

export interface ComposioSettings {
  apiKey?: string;
  toolkits?: string[];
  /** By Composio's own names, such as `GITHUB_LIST_BRANCHES`. */
  tools?: string[];
  /** One version for all toolkits, or one for each. */
  toolkitVersions?: string | Record<string, string | undefined>;
  executeDefaults?: {
    userId?: string;
    /** Older names for `userId`. */
    entityId?: string;
    entity_id?: string;
    connectedAccountId?: string;
    version?: string;
    customAuthParams?: { baseURL?: string; body?: object; parameters?: object[] };
  };
  prefix?: string;
}

const COMPOSIO: Service = {
  keyVariable: COMPOSIO_KEY,
  urlVariable: "COMPOSIO_BASE_URL",
  url: "https://backend.composio.dev",
  headers: (token) => ({ "x-api-key": token }),
  diagnose,
};

/** A tool that ran and failed comes back with status 200. */
function diagnose({ status, json }: Reply): Trouble | undefined {
  const error: unknown = field(json, "error");
  if (field(json, "successful") === false) return { kind: "refused", message: text(error ?? field(json, "data")) };
  if (status < 300 || !error) return undefined;
  const parts = [field(error, "message") ?? text(error), field(error, "suggested_fix")];
  return { kind: kindOfStatus(status), message: parts.filter(Boolean).join("\n") };
}

function versionOf(name: string, settings: ComposioSettings, { environment }: Caller): string {
  const { executeDefaults, toolkitVersions: versions, prefix } = settings;
  const toolkit = toolkitOf(name, prefix);
  const pinned =
    typeof versions === "string"
      ? versions
      : Object.entries(versions ?? {}).find(([key]) => key.toLowerCase() === toolkit)?.[1];
  const fromVariable = environment.settings[`COMPOSIO_TOOLKIT_VERSION_${toolkit.toUpperCase()}`];
  // Without a version, the API would take 00000000_00.
  return executeDefaults?.version || pinned || fromVariable || "latest";
}

export const userOf = ({ executeDefaults: given }: ComposioSettings): string | undefined =>
  given?.userId || given?.entityId || given?.entity_id || undefined;

const withApi = <T>(name: string, { apiKey }: ComposioSettings, caller: Caller, use: (api: Api) => Promise<T>) =>
  serviceTool(COMPOSIO, name, "remote", (_, api) => use(api)).run(undefined, caller, { token: apiKey });

export function executeTool(
  name: string,
  input: unknown,
  settings: ComposioSettings,
  caller: Caller,
  { isRepeatable = false }: { isRepeatable?: boolean } = {},
): Promise<Envelope> {
  const { connectedAccountId, customAuthParams: auth } = settings.executeDefaults ?? {};
  const body = {
    arguments: input,
    user_id: userOf(settings),
    connected_account_id: connectedAccountId || undefined,
    custom_auth_params: auth && { base_url: auth.baseURL, body: auth.body, parameters: auth.parameters },
    version: versionOf(name, settings, caller),
  };
  return withApi(name, settings, caller, async (api) => {
    const path = `/api/v3.1/tools/execute/${encodeURIComponent(slugOf(name, settings.prefix))}`;
    const { json } = await api.send<Record<string, unknown>>("POST", path, { body, writes: !isRepeatable });
    const { data, error = null, successful, log_id: logId, session_info: sessionInfo } = json;
    return envelopeOf({ data, error, successful, logId, sessionInfo });
  });
}

interface Described {
  description?: string;
  input_parameters?: object;
  tags?: string[];
}

export function describeTool(name: string, settings: ComposioSettings, caller: Caller): Promise<ToolEntry> {
  return withApi(name, settings, caller, async (api) => {
    const path = `/api/v3.1/tools/${encodeURIComponent(slugOf(name, settings.prefix))}`;
    const { json } = await api.send<Described>("GET", path, { query: { version: versionOf(name, settings, caller) } });
    const annotations = json.tags?.includes("readOnlyHint") ? { readOnlyHint: true } : undefined;
    return { name, description: json.description, inputSchema: json.input_parameters, annotations };
  });
}
