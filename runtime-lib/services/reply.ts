import type { IncomingMessage } from "node:http";
import { parseExactJson } from "../exact-json.js";
import { parseJson } from "../parse-json.js";

export interface Reply {
  /** Where it came from, after redirects. */
  url: URL;
  status: number;
  /** By lower-case name. */
  headers: Record<string, string>;
  /** Absent if the body is not text. */
  text: string | undefined;
  /** Absent if the body is not JSON. */
  json: unknown;
}

export function replyOf(url: URL, message: IncomingMessage, bytes: Buffer): Reply {
  const fields = Object.entries(message.headers).map(([name, value]) => [name, [value].flat().join(", ")]);
  const headers: Reply["headers"] = Object.fromEntries(fields);
  const text = decode(decompress(bytes, headers["content-encoding"]), headers["content-type"]);
  return { url, status: message.statusCode ?? 0, headers, text, json: parseJson(text ?? "", parseExactJson) };
}

/** No request asks for compression, but some servers, such as object stores, send it anyway. */
function decompress(bytes: Buffer, encoding = ""): Buffer {
  if (bytes.length === 0 || !/^(gzip|deflate|br)$/.test(encoding)) return bytes;
  const zlib = process.getBuiltinModule("node:zlib");
  return encoding === "br" ? zlib.brotliDecompressSync(bytes) : zlib.unzipSync(bytes);
}

function decode(bytes: Buffer, contentType = ""): string | undefined {
  try {
    return new TextDecoder(/charset="?([\w-]+)/i.exec(contentType)?.[1], { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** The target of the `Link` whose relations include `next` (RFC 8288). */
export function nextLink({ url, headers }: Reply): string | undefined {
  for (const [, target = "", parameters = ""] of (headers.link ?? "").matchAll(/<([^>]*)>((?:"[^"]*"|[^",])*)/g)) {
    if (/;\s*rel\s*=\s*(next|"([^"]* )?next( [^"]*)?")\s*(;|$)/i.test(parameters)) return new URL(target, url).href;
  }
  return undefined;
}
