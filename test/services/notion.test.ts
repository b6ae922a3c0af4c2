import { expect, test } from "vitest";
import { calling, inTurn, type Respond, TOKEN } from "./stand-in.js";

const PAGE = { id: "p1", url: "https://notion.example/p1" };
const NOTES = { parent_id: "d1", parent_type: "database", title: "Notes" };
const error = (status: number, code: string, message = "No.") => ({
  status,
  json: { object: "error", status, code, message },
});

/** Keeps Notion's limits on a request. */
const pages: Respond = ({ json: { children }, text }) => {
  const texts = children.map(({ paragraph }) => paragraph.rich_text);
  const fits =
    Buffer.byteLength(text) <= 500_000 &&
    [children, ...texts].every(({ length }) => length <= 100) &&
    texts.flat().every(({ text: { content } }) => content.length <= 2000 && content.isWellFormed());
  return fits ? { json: { object: "page", ...PAGE } } : error(400, "validation_error");
};

const paragraphsOf = (requests): string[] =>
  requests.flatMap(({ json }) =>
    json.children.map(({ paragraph }) => paragraph.rich_text.map(({ text }) => text.content).join("")),
  );

test("create_page makes a paragraph of each stretch of text", async () => {
  const { call, requests } = await calling("notion.create_page", pages);
  expect(await call({ ...NOTES, content: "One\r\nline more\r\n\r\nTwo" })).toEqual(PAGE);
  await call({ ...NOTES, parent_type: "page" });
  expect(paragraphsOf(requests)).toEqual(["One\nline more", "Two"]);
  expect(requests).toMatchObject([
    {
      target: "/v1/pages",
      headers: { authorization: `Bearer ${TOKEN}`, "notion-version": "2025-09-03" },
      json: { parent: { database_id: "d1" }, properties: { title: { title: [{ text: { content: "Notes" } }] } } },
    },
    { json: { parent: { page_id: "d1" } } },
  ]);
});

test.each([
  ["many paragraphs", Array.from({ length: 250 }, (_, n) => `Paragraph ${n}`)],
  ["one huge paragraph", [`x${"😀".repeat(200_000)}${"\u0001".repeat(100_000)}`]],
])("%s arrive whole, within the limits", async (_, paragraphs) => {
  const { call, requests } = await calling("notion.create_page", pages);
  await call({ ...NOTES, content: paragraphs.join("\n\n") });
  expect(paragraphsOf(requests).join("") === paragraphs.join("")).toBe(true);
  expect(requests.at(-1)).toMatchObject({ method: "PATCH", target: "/v1/blocks/p1/children" });
});

test("a page is made again after a refusal, but not after its start was written", async () => {
  const busy = (status: number, code: string) => ({ ...error(status, code), headers: { "retry-after": "0" } });
  const respond = inTurn(
    busy(529, "service_overload"),
    busy(409, "conflict_error"),
    { json: PAGE },
    busy(429, "rate_limited"),
  );
  const { failure, requests } = await calling("notion.create_page", respond, "retry: 5");
  expect(await failure({ ...NOTES, content: "Text\n\n".repeat(101) })).toMatchObject({
    in_doubt: true,
    message: expect.stringMatching(/rate_limited: No.*\nThe page is at https:\/\/notion.example\/p1/),
  });
  expect(requests.map(({ method }) => method)).toEqual(["POST", "POST", "POST", "PATCH"]);
});

/** A database with data sources of these sizes. */
const database =
  (sizes: number[], more = {}): Respond =>
  ({ method, target, json, headers }) => {
    const isByDatabase = method === "POST" && target.startsWith("/v1/databases/");
    if (isByDatabase !== (headers["notion-version"] === "2022-06-28")) return error(400, "invalid_request_url");
    if (isByDatabase && sizes.length > 1) {
      const additional_data = { error_type: "multiple_data_sources_for_database" };
      return { status: 400, json: { ...error(400, "validation_error").json, additional_data } };
    }
    if (method === "GET")
      return { json: { object: "database", data_sources: sizes.map((_, id) => ({ id: `${id}`, name: "Rows" })) } };
    const source = isByDatabase ? 0 : /^\/v1\/data_sources\/(\d)\/query$/.exec(target)[1];
    const start = Number(json.start_cursor ?? 0);
    const end = Math.min(sizes[source], start + json.page_size);
    const results = Array.from({ length: end - start }, (_, n) => ({ object: "page", id: `${source}-${start + n}` }));
    const has_more = end < sizes[source];
    return {
      json: { object: "list", results, has_more, next_cursor: has_more ? `${end}` : null, ...(!has_more && more) },
    };
  };

test("query_database reads every page of every data source", async () => {
  const { call, requests } = await calling("notion.query_database", database([150, 30]));
  const filter = { property: "Done", checkbox: { equals: false } };
  const { results, has_more } = await call({ database_id: "d/1", filter });
  expect([new Set(results.map(({ id }) => id)).size, has_more]).toEqual([180, false]);
  expect(requests).toMatchObject([
    { target: "/v1/databases/d%2F1/query" },
    { target: "/v1/databases/d%2F1" },
    ...Array(3).fill({ json: { filter } }),
  ]);
  const limited = await call({ database_id: "d1", limit: 120 });
  expect([limited.results.length, limited.has_more]).toEqual([120, true]);
});

test("a query that Notion cuts off has more", async () => {
  const request_status = { type: "incomplete", incomplete_reason: "query_result_limit_reached" };
  const { run } = await calling("notion.query_database", database([3], { request_status }));
  const { stdout, stderr } = await run({ database_id: "d1" });
  expect(JSON.parse(stdout).result.has_more).toBe(true);
  expect(stderr).toContain("Narrow its `filter`");
});

test("a database with one data source is queried by its own ID, which is a read, though a POST", async () => {
  const respond: Respond = (request, count) =>
    count === 2 ? error(500, "internal_server_error") : database([101])(request, count);
  const { call, requests } = await calling("notion.query_database", respond, "retry: 1\n  retry_delay: 1");
  expect((await call({ database_id: "d1" })).results).toHaveLength(101);
  expect(requests.map(({ target }) => target)).toEqual(Array(3).fill("/v1/databases/d1/query"));
});
