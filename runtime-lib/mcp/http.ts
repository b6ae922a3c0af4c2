import type { IncomingMessage } from "node:http";
import { Readable } from "node:stream";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { FetchLike } from "@modelcontextprotocol/sdk/shared/transport.js";
import { argumentError } from "../errors.js";
import { isWebUrl, send } from "../http.js";
import { parseJson } from "../parse-json.js";
import { parseMessage } from "./messages.js";
import type { HttpSettings, Link } from "./server.js";

/** How long the end of a run waits for the server to drop the session. */
const GOODBYE_MS = 2000;

export function linkByHttp({ url, headers = {} }: HttpSettings): Link {
  // The address may hold a key, so no message repeats it.
  if (!isWebUrl(url)) throw argumentError("Its `url` is not an http or https URL.");
  const given = Object.entries(headers).flatMap(([name, value]) => (value ? [[name.toLowerCase(), value.trim()]] : []));
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers: Object.fromEntries(given) },
    fetch: streamingFetch,
  });
  const link: Link = {
    transport,
    async close() {
      const timeUp = new Promise((wake) => setTimeout(wake, GOODBYE_MS).unref());
      // The server forgets an abandoned session by itself.
      await Promise.race([transport.terminateSession().catch(() => {}), timeUp]);
      await transport.close();
    },
  };
  // The SDK only reports that an answer's stream is lost, and would leave the call waiting.
  transport.onerror = ({ message }) => {
    const isLost = link.isResumable ? /^Maximum reconnection attempts/ : /^SSE stream disconnected/;
    if (!isLost.test(message)) return;
    link.ending = "broke off its answer";
    void transport.close();
  };
  return link;
}

/** As much of `fetch` as the SDK uses. Node's own is slow to start, and ends a call that is silent for 300 s. */
const streamingFetch: FetchLike = async (url, init = {}) => {
  const headers = Object.fromEntries(init.headers as Iterable<[string, string]>);
  // The stream for a server's own messages is optional, and a step has no use for them.
  if (init.method === "GET" && !headers["last-event-id"]) return { status: 405, headers: new Map() } as never;
  const { method, signal, body } = init;
  return responseOf(await send(new URL(url), { method, headers, signal: signal ?? undefined }, body));
};

function responseOf(message: IncomingMessage): Response {
  const { statusCode: status = 0, statusMessage: statusText, headers } = message;
  const text = async () => Buffer.concat(await message.toArray()).toString();
  const response = {
    ok: status >= 200 && status < 300,
    status,
    statusText,
    headers: { get: (name: string) => headers[name.toLowerCase()]?.toString() ?? null },
    body: {
      cancel: async () => void message.on("error", () => {}).resume(),
      // The SDK pipes a stream of events through a decoder and a parser, and then reads their JSON by itself.
      pipeThrough: (decoder: TransformStream) => ({
        pipeThrough: (parser: TransformStream) =>
          Readable.toWeb(message).pipeThrough(decoder).pipeThrough(parser).pipeThrough(exactEvents()),
      }),
    },
    text,
    json: async () => parseMessage(await text()),
  };
  return response as unknown as Response;
}

const exactEvents = () =>
  new TransformStream<{ data: string }>({
    transform(event, events) {
      events.enqueue({ ...event, data: JSON.stringify(parseJson(event.data, parseMessage)) ?? event.data });
    },
  });
