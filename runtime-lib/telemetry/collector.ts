// OTLP over HTTP, set up by the variables of OpenTelemetry's specification.
import { readFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";

/** For all requests together. The specification's ten seconds a request suit a server, which does not wait for them. */
const DEFAULT_TIMEOUT_MS = 3000;
const RETRYABLE = [429, 502, 503, 504];
const FIRST_DELAY_MS = 200;

const setting = (name: string) =>
  process.env[`OTEL_EXPORTER_OTLP_TRACES_${name}`] || process.env[`OTEL_EXPORTER_OTLP_${name}`];

/** Reads `key=value,key=value`, with percent-encoding. */
export const readPairs = (list = ""): Record<string, string> =>
  Object.fromEntries(
    Array.from(list.matchAll(/([^=,\s]+)\s*=([^,]*)/g), ([, key, value = ""]) => [
      key,
      value.trim().replace(/(%[\da-f]{2})+/gi, decodeURIComponent),
    ]),
  );

/** The collector that the environment names for traces, unless it switches them off. */
export function collectorUrl(): string | undefined {
  const { env } = process;
  const base = env.OTEL_EXPORTER_OTLP_ENDPOINT;
  const url = env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT || base?.replace(/(?<=.)\/?$/, "/v1/traces");
  const isOff = /^true$/i.test(env.OTEL_SDK_DISABLED ?? "") || !/otlp/i.test(env.OTEL_TRACES_EXPORTER || "otlp");
  return isOff ? undefined : url;
}

export async function sendToCollector(url: string, requests: string[]): Promise<void> {
  if (/grpc/i.test(setting("PROTOCOL") ?? "")) throw new Error("scripts speak OTLP over HTTP, not gRPC");
  const { request } = process.getBuiltinModule(/^https:/i.test(url) ? "node:https" : "node:http");
  const { setTimeout: sleep } = process.getBuiltinModule("node:timers/promises");
  const zlib = /gzip/i.test(setting("COMPRESSION") ?? "") && process.getBuiltinModule("node:zlib");
  const [ca, cert, key] = ["CERTIFICATE", "CLIENT_CERTIFICATE", "CLIENT_KEY"]
    .map(setting)
    .map((file) => file && readFileSync(file));
  const headers = {
    "user-agent": "wfc",
    ...readPairs(setting("HEADERS")),
    "content-type": "application/json",
    ...(zlib && { "content-encoding": "gzip" }),
  };
  const timeoutMs = Number(setting("TIMEOUT")) | 0;
  const signal = AbortSignal.timeout(timeoutMs > 0 ? timeoutMs : DEFAULT_TIMEOUT_MS);

  for (const body of requests) {
    for (let delayMs = FIRST_DELAY_MS; ; delayMs *= 2) {
      const response = await new Promise<IncomingMessage>((resolve, reject) =>
        request(url, { method: "POST", headers, signal, ca, cert, key }, resolve)
          .on("error", (error) => reject(signal.aborted ? new Error("the collector did not answer in time") : error))
          .end(zlib ? zlib.gzipSync(body) : body),
      );
      const { statusCode = 0 } = response.resume();
      if (statusCode < 300) break;
      const refusal = new Error(`the collector answered ${statusCode}`);
      if (!RETRYABLE.includes(statusCode)) throw refusal;
      const waitMs = Number(response.headers["retry-after"]) * 1000 || delayMs * (0.5 + Math.random());
      await sleep(waitMs, 0, { signal }).catch(() => Promise.reject(refusal));
    }
  }
}
