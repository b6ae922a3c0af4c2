// What the tools of GitHub, Linear, Slack and Notion share: signing in, and JSON to and from one origin.
import { argumentError } from "../errors.js";
import { baseUrl } from "../http.js";
import type { Tool } from "../steps/tool.js";
import { Call, type Context, type Manners } from "./call.js";
import type { Reply } from "./reply.js";
import { kindOfStatus, refusal, type Trouble } from "./trouble.js";

export interface Service {
  keyVariable: string;
  urlVariable: string;
  url: string;
  headers(token: string): Record<string, string>;
  /** Reads the service's own kind of error. Other replies are judged by their status. */
  diagnose(reply: Reply): Trouble | undefined;
}

/** What a runtime module gives in place of the service's variables. */
export interface Access {
  token?: string;
  url?: string;
}

export interface ServiceTool<Input, Output> extends Tool<Input> {
  keyVariable: string;
  run(input: Input, context: Context, access?: Access): Promise<Output>;
}

interface Asked {
  query?: Record<string, string | number | undefined>;
  headers?: Record<string, string>;
  body?: object;
  writes?: boolean;
}

export interface Api {
  call: Call;
  /** `target` is a path below the service's address, or a link that the service gave. */
  send<Data>(method: string, target: string | URL, asked?: Asked): Promise<Reply & { json: Data }>;
}

export function serviceTool<Input, Output>(
  service: Service,
  name: string,
  effect: "none" | "remote",
  perform: (input: Input, api: Api) => Promise<Output>,
): ServiceTool<Input, Output> {
  return {
    name,
    effect,
    keyVariable: service.keyVariable,
    run(input, context, access = {}) {
      const call = new Call(name, input, context);
      return call.run(() => perform(input, connect(service, call, access)));
    },
  };
}

function connect(service: Service, call: Call, access: Access): Api {
  const { keyVariable, urlVariable } = service;
  const settings = call.context.environment?.settings ?? process.env;
  const token = (access.token || settings[keyVariable])?.trim();
  if (!token) throw argumentError(`${keyVariable} is not set.`);
  const base = baseUrl(urlVariable, (access.url || settings[urlVariable])?.trim(), service.url) ?? service.url;
  // Without the token, another origin would answer with less than the truth.
  const atHome = (url: URL) => {
    if (url.origin === new URL(base).origin) return url;
    throw refusal(`The service points to ${url.origin}, where the token is not sent. Check ${urlVariable}.`);
  };
  const manners: Manners = {
    tokenSource: access.token ? "the token that the runtime module gives" : keyVariable,
    diagnose(reply) {
      const trouble = service.diagnose(reply) ?? diagnoseForeign(reply);
      // The run cannot know that a token which a module gave is a secret.
      if (trouble && access.token) trouble.message = trouble.message.replaceAll(token, "<secret>");
      return trouble;
    },
    redirect(request, to, status) {
      if (request.writes && (status === 302 || status === 303)) throw refusal("The write was answered by a redirect.");
      return { ...request, url: atHome(to) };
    },
  };
  return {
    call,
    async send<Data>(
      method: string,
      target: string | URL,
      { query = {}, headers: own, body, writes = method !== "GET" }: Asked = {},
    ) {
      const url = target instanceof URL ? atHome(target) : new URL(base.replace(/\/+$/, "") + target);
      for (const [name, value] of Object.entries(query)) if (value != null) url.searchParams.set(name, `${value}`);
      const headers = {
        ...service.headers(token),
        ...own,
        ...(body && { "content-type": "application/json; charset=utf-8" }),
      };
      const request = { method, url, headers, body: JSON.stringify(body), writes };
      return (await call.send(request, manners)) as Reply & { json: Data };
    },
  };
}

/** A reply that is not in the service's format comes from something in between, such as a proxy. */
function diagnoseForeign({ status, json, text = "" }: Reply): Trouble | undefined {
  if (status >= 300) return { kind: kindOfStatus(status), message: text };
  return json === undefined ? { kind: "broken", message: `The reply is not JSON: ${text}` } : undefined;
}

/** Makes a value one segment of a path. No spelling of `..` stays text in a URL. */
export function segment(name: string, value: string | number): string {
  if (/^\.{0,2}$/.test(`${value ?? ""}`)) throw argumentError(`\`${name}\` cannot be ${JSON.stringify(value)}.`);
  return encodeURIComponent(value);
}
