// The SDKs' `fetch`, on `node:http`. Node's own takes longer to start than an empty process,
// and gives up after 300 s without headers, which a slow local model exceeds.
import type { Agent, IncomingMessage } from "node:http";
import { field } from "../values.js";

/** Node's default is 5 s, which is also when uvicorn, and so vLLM, hangs up: a request could meet a closing socket. */
const IDLE_CONNECTION_MS = 4000;

const agents = new Map<string, Agent>();

/** As much of `fetch` as the SDKs use for a reply that is not streamed. */
export const httpFetch: typeof fetch = async (input, { method, headers, body, signal } = {}) => {
  const url = new URL(String(input));
  const client = url.protocol === "https:" ? await import("node:https") : await import("node:http");
  // The global agent's options hold the proxy, in versions of Node that have one.
  const agent =
    agents.get(url.protocol) ??
    new client.Agent({ ...field(client.globalAgent, "options"), timeout: IDLE_CONNECTION_MS });
  agents.set(url.protocol, agent);
  const options = { agent, method, headers: headers as Record<string, string>, signal: signal ?? undefined };
  try {
    const message = await new Promise<IncomingMessage>((resolve, reject) => {
      client.request(url, options, resolve).on("error", reject).end(body);
    });
    return responseOf(message, Buffer.concat(await message.toArray()));
  } catch (cause) {
    signal?.throwIfAborted();
    // This is how the SDKs know a network error.
    throw new TypeError("fetch failed", { cause });
  }
};

/** A real `Response` would load all of Node's `fetch`. */
function responseOf({ statusCode: status = 0, statusMessage, headers }: IncomingMessage, bytes: Buffer): Response {
  const response = {
    ok: status >= 200 && status < 300,
    status,
    statusText: statusMessage,
    headers: new Map(Object.entries(headers).map(([name, value]) => [name, String(value)])),
    body: new ReadableStream({
      start(stream) {
        stream.enqueue(bytes);
        stream.close();
      },
    }),
    text: async () => bytes.toString(),
  };
  return response as unknown as Response;
}
