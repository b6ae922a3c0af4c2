// HTTP for models and services, on `node:http`. Node's `fetch` takes longer to start than an empty process,
// and gives up after 300 s without headers, which a slow local model exceeds.
import type { Agent, ClientRequest, IncomingMessage, RequestOptions } from "node:http";
import { argumentError } from "./errors.js";
import { field } from "./values.js";

/** Node's default is 5 s, which is also when uvicorn, and so vLLM, hangs up: a request could meet a closing socket. */
const IDLE_CONNECTION_MS = 4000;

const agents = new Map<string, Agent>();

/** Sends one request, and reads the whole reply. */
export async function exchange(...request: Parameters<typeof send>): Promise<[IncomingMessage, Buffer]> {
  const message = await send(...request);
  return [message, Buffer.concat(await message.toArray())];
}

/** Gives the reply as soon as it begins. `observe` sees the request before it is sent. */
export async function send(
  url: URL,
  options: RequestOptions,
  body: unknown,
  observe?: (request: ClientRequest) => void,
): Promise<IncomingMessage> {
  const client =
    url.protocol === "https:" ? process.getBuiltinModule("node:https") : process.getBuiltinModule("node:http");
  // The global agent's options hold the proxy, in versions of Node that have one.
  const agent =
    agents.get(url.protocol) ??
    new client.Agent({ ...field(client.globalAgent, "options"), timeout: IDLE_CONNECTION_MS });
  agents.set(url.protocol, agent);
  return new Promise((resolve, reject) => {
    const request = client.request(url, { agent, ...options }, resolve).on("error", reject);
    observe?.(request);
    request.end(body);
  });
}

export const isWebUrl = (text: string): boolean => /^https?:\/\//i.test(text) && URL.canParse(text);

/** The value of a variable that moves an endpoint, if it is set. */
export function baseUrl(variable: string, value: string | undefined, example: string): string | undefined {
  if (value && !isWebUrl(value)) throw argumentError(`${variable} must be a URL such as ${example}.`);
  return value || undefined;
}

/** `Retry-After` is seconds or a date (RFC 9110). OpenAI adds a finer `retry-after-ms`. */
export function retryAfter(headers: Record<string, string>): number | undefined {
  const header = headers["retry-after"] ?? "";
  const waits = [
    Number.parseFloat(headers["retry-after-ms"] ?? ""),
    /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now(),
  ];
  const known = waits.filter(Number.isFinite);
  return known.length > 0 ? Math.max(0, ...known) : undefined;
}
