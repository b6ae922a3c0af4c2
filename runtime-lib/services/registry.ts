// What a runtime module imports as "runeflow-registry": the built-in tools of a service, with a token of its choice.
import { withTraits } from "../extensions/current-call.js";
import type { Context } from "./call.js";
import * as githubTools from "./github.js";
import * as linearTools from "./linear.js";
import * as notionTools from "./notion.js";
import type { Access, ServiceTool } from "./service.js";
import * as slackTools from "./slack.js";

export interface Settings {
  /** Without one, the service's variable signs in. */
  token?: string;
  /** Without one, the service's variable or its public address. */
  baseUrl?: string;
}

/** `context` may hold a `signal`, or the whole `attempt`. */
export type RegistryTool = (
  input: Record<string, unknown>,
  context?: { signal?: AbortSignal; attempt?: Context },
) => Promise<unknown>;

function bind(tools: Record<string, ServiceTool<never, unknown>>, access: Access): Record<string, RegistryTool> {
  const entries = Object.values(tools).map(({ name, keyVariable, run }) => {
    const call = (...[input, { signal, attempt } = {}]: Parameters<RegistryTool>) =>
      run(input as never, attempt ?? { signal }, access);
    return [name, withTraits(call, { needs: access.token ? undefined : keyVariable })];
  });
  return Object.fromEntries(entries);
}

export const github = ({ token, baseUrl: url }: Settings = {}) => bind(githubTools, { token, url });
export const slack = ({ token, baseUrl: url }: Settings = {}) => bind(slackTools, { token, url });
export const notion = ({ token, baseUrl: url }: Settings = {}) => bind(notionTools, { token, url });
export const linear = ({ apiKey, token = apiKey, baseUrl: url }: Settings & { apiKey?: string } = {}) =>
  bind(linearTools, { token, url });
