// The SDKs' `fetch`, on `node:http`. Node's own takes longer to start than an empty process,
// and gives up after 300 s without headers, which a slow local model exceeds.
import type { IncomingMessage } from "node:http";

/** As much of `fetch` as the SDKs use for a reply that is not streamed. */
export const httpFetch: typeof fetch = async (input, { method, headers, body, signal } = {}) => {
  const url = new URL(String(input));
  const { request } = url.protocol === "https:" ? await import("node:https") : await import("node:http");
  const options = { method, headers: headers as Record<string, string>, signal: signal ?? undefined };
  try {
    const message = await new Promise<IncomingMessage>((resolve, reject) => {
      request(url, options, resolve).on("error", reject).end(body);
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
