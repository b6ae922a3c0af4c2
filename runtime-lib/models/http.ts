import type { IncomingMessage } from "node:http";
import { exchange } from "../http.js";

/** As much of `fetch` as the SDKs use for a reply that is not streamed. */
export const httpFetch: typeof fetch = async (input, { method, headers, body, signal } = {}) => {
  const url = new URL(String(input));
  const options = { method, headers: headers as Record<string, string>, signal: signal ?? undefined };
  try {
    return responseOf(...(await exchange(url, options, body)));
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
