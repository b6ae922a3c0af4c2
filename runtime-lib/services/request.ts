// `http.request`.
import type { Attempt } from "../engine/action.js";
import { argumentError } from "../errors.js";
import { isWebUrl } from "../http.js";
import { field, isRecord, text } from "../values.js";
import { Call, type Manners, type Request } from "./call.js";
import { readPages } from "./paging.js";
import { nextLink, type Reply } from "./reply.js";
import type { RemoteTool } from "./step.js";
import { kindOfStatus, refusal } from "./trouble.js";

interface Arguments {
  url: string;
  method?: string;
  headers?: Record<string, unknown>;
  query?: Record<string, unknown>;
  json?: unknown;
  body?: string;
  paginate?: "link";
}

interface Result {
  status: number;
  headers: Record<string, string>;
  body: unknown;
}

/** Any other header may hold a credential, whatever it is called. */
const PUBLIC_HEADER = /^(accept(-language|-encoding)?|range|user-agent)$/;

const methodOf = (args: unknown) => text(field(args, "method") ?? "GET").toUpperCase();
const isRead = (method: string) => method === "GET" || method === "HEAD";

export const httpRequest: RemoteTool<Arguments> = {
  name: "http.request",
  effect: "remote",
  effectOf: (args) => (isRead(methodOf(args)) ? "none" : "remote"),
  run(args, attempt) {
    const call = new Call(httpRequest.name, args, attempt);
    const onward = (request: Request, url: URL) =>
      url.origin === request.url.origin ? { ...request, url } : abroad(request, url, attempt);
    const manners: Manners = {
      diagnose: ({ status, text: message = "" }) =>
        status < 300 || status === 304 ? undefined : { kind: kindOfStatus(status), message },
      redirect(request, to, status) {
        if (!request.writes || (status !== 302 && status !== 303)) return onward(request, to);
        if (status === 302) attempt.notice(`was redirected to ${to.host}, and its result is that of a GET there.`);
        const { "content-type": _, ...headers } = request.headers;
        return onward({ method: "GET", url: request.url, headers, writes: false }, to);
      },
    };
    return call.run(async () => {
      const request = requestOf(args);
      if (!args.paginate) return resultOf(await call.send(request, manners));
      const { items } = await readPages<Result>(call, async (link) => {
        const reply = await call.send(link ? onward(request, new URL(link)) : request, manners);
        return { items: [resultOf(reply)], next: nextLink(reply) };
      });
      return { ...items[0], body: joined(items.map(({ body }) => body)) };
    });
  },
};

function requestOf(args: Arguments): Request {
  const { json, body, paginate } = args;
  const method = methodOf(args);
  if (!isWebUrl(args.url)) throw argumentError("`url` must be a URL that starts with http:// or https://.");
  if (json !== undefined && body !== undefined) throw argumentError("Give `json` or `body`, not both.");
  const payload = body ?? JSON.stringify(json);
  if (payload !== undefined && isRead(method)) throw argumentError(`A ${method} has no body. Set \`method\`.`);
  if (paginate && method !== "GET") throw argumentError("Only a GET can `paginate`.");

  const url = new URL(args.url);
  // `searchParams` would respell the query that the URL already has, which breaks a signed one.
  const pairs = Object.entries(args.query ?? {}).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value == null ? [] : [name, text(value)].map(encodeURIComponent).join("="))),
  );
  if (pairs.length > 0) url.search += (url.search && "&") + pairs.join("&");

  const headers: Request["headers"] = {};
  if (payload !== undefined)
    headers["content-type"] = json === undefined ? "text/plain; charset=utf-8" : "application/json";
  for (const [name, value] of Object.entries(args.headers ?? {})) {
    // A token that a command printed ends in a newline.
    if (value != null) headers[name.toLowerCase()] = text(value).trim();
  }
  return { method, url, headers, body: payload, writes: !isRead(method) };
}

/** The request as another origin may see it. */
function abroad(request: Request, url: URL, attempt: Attempt): Request {
  if (request.body !== undefined) throw refusal(`The server redirects to ${url.origin}, where the body is not sent.`);
  const withheld = Object.keys(request.headers).filter((name) => !PUBLIC_HEADER.test(name));
  if (withheld.length > 0) attempt.notice(`goes on to ${url.origin}, without its ${withheld.join(", ")}.`);
  const kept = Object.entries(request.headers).filter(([name]) => !withheld.includes(name));
  return { ...request, url, headers: Object.fromEntries(kept) };
}

function resultOf({ status, headers, text: body, json }: Reply): Result {
  const type = headers["content-type"];
  if (body === undefined) throw refusal(`The reply is not text (${type ?? "no type"}). Download it in a \`cli\` step.`);
  const isJson = type === undefined ? typeof json === "object" : /[/+]json\s*(;|$)/i.test(type) && json !== undefined;
  return { status, headers, body: isJson ? json : body };
}

/** Joins pages that are lists, or else the lists in them, as in `{ total_count, items }`. */
function joined(pages: unknown[]): unknown {
  const [first] = pages;
  if (pages.length === 1) return first;
  if (pages.every(Array.isArray)) return pages.flat();
  const lists = Object.keys(isRecord(first) ? first : {}).filter((key) => Array.isArray(field(first, key)));
  if (lists.length === 0 || !pages.every(isRecord)) throw refusal("The pages hold no JSON list that could be joined.");
  const entries = lists.map((key) => [key, pages.flatMap((page) => page[key] ?? [])]);
  return { ...pages[0], ...Object.fromEntries(entries) };
}
