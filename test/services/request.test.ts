import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { calling, inTurn, standIn } from "./stand-in.js";

const HEADERS = { Authorization: "Bearer mine", "X-Custom": "mine too", Accept: "text/csv" };

test("the query, headers and body are sent as data", async () => {
  const { call, requests } = await calling(
    "http.request",
    inTurn({ status: 201, json: { id: 1 }, headers: { ETag: "x" } }),
  );
  const query = { q: "a&b=c #", tag: [1, 2], none: null };
  expect(
    await call({
      url: "/a?sig=x%20y~",
      method: "post",
      query,
      json: { é: [null] },
      headers: { "X-N": 5, "X-Key": "k\n" },
    }),
  ).toMatchObject({
    status: 201,
    headers: { etag: "x" },
    body: { id: 1 },
  });
  await call({ url: "/", method: "DELETE", body: "é=1", headers: { "Content-Type": "text/csv" } });
  expect(requests).toMatchObject([
    {
      method: "POST",
      target: "/a?sig=x%20y~&q=a%26b%3Dc%20%23&tag=1&tag=2",
      headers: { "content-type": "application/json", "x-n": "5", "x-key": "k" },
      json: { é: [null] },
    },
    { method: "DELETE", text: "é=1", headers: { "content-type": "text/csv" } },
  ]);
});

test.each([
  [{ "content-type": "application/problem+json; charset=utf-8" }, "\ufeff[1]", [1]],
  [{ "content-type": "text/plain" }, "123", "123"],
  [{}, '{"a":1}', { a: 1 }],
  [
    {},
    '[9007199254740993, -9007199254740993, 9007199254740991, 0.12345678901234567, 1e30, "\\", 9007199254740993"]',
    ["9007199254740993", "-9007199254740993", 9007199254740991, 0.12345678901234566, 1e30, '", 9007199254740993'],
  ],
  [{ "content-type": "application/json" }, "", ""],
  [{ "content-type": "text/html; charset=ISO-8859-1" }, Buffer.from("é", "latin1"), "é"],
  [{ "content-type": "application/json", "content-encoding": "gzip" }, gzipSync("[2]"), [2]],
])("a body is read by its headers: %j", async (headers, body, read) => {
  const { call } = await calling("http.request", inTurn({ headers, body }));
  expect((await call({ url: "/" })).body).toEqual(read);
});

test.each([
  [{ url: "example" }, "`url` must be a URL"],
  [{ url: "/", json: {} }, "A GET has no body"],
  [{ url: "/", method: "PUT", json: {}, body: "" }, "not both"],
  [{ url: "/", method: "POST", paginate: "link" }, "Only a GET"],
  [{ url: "/", method: "POST", headers: { a: "b\r\nc: d" } }, "Invalid character in header content"],
])("%j is refused, and nothing is sent", async (args, said) => {
  const { failure, requests } = await calling("http.request", inTurn({}));
  const { name, message, in_doubt } = await failure(args);
  expect([name, message, in_doubt, requests]).toEqual(["ArgumentError", expect.stringContaining(said), undefined, []]);
});

test("an error shows the start of the reply, and not the path; bytes are not passed off as text", async () => {
  const respond = inTurn({ status: 404, body: "no_service ".repeat(999) }, { body: Buffer.from([0x89, 0xff]) });
  const { failure } = await calling("http.request", respond);
  const { message } = await failure({ url: "/hooks/private" });
  expect(message).toMatch(/^http.request: no_service .{900,1000}… \(HTTP 404 from 127.0.0.1:\d+\)$/);
  expect((await failure({ url: "/" })).message).toContain("The reply is not text");
});

test("headers follow a redirect within the origin, and no further", async () => {
  const other = await standIn(inTurn({ json: "there" }));
  const respond = inTurn(
    { status: 301, headers: { location: "b" } },
    { status: 307, headers: { location: other.url } },
  );
  const { call, failure, requests, url } = await calling("http.request", respond);
  expect((await call({ url: `${url.replace("//", "//me:mine@")}/a`, headers: HEADERS })).body).toBe("there");
  expect(requests[1]).toMatchObject({ target: "/b", headers: { authorization: "Bearer mine" } });
  expect((await failure({ url: "/", method: "POST", json: { password: "mine" } })).message).toContain(
    "the body is not sent",
  );
  expect(other.requests).toMatchObject([{ headers: { accept: "text/csv" } }]);
  expect(JSON.stringify(other.requests)).not.toMatch(/mine|authorization/);
});

test("a write that is answered by a 303 is not made again, and a circle of redirects ends", async () => {
  const respond = inTurn(
    { status: 303, headers: { location: "/result" } },
    { status: 429 },
    { status: 302, headers: { location: "/" } },
  );
  const { failure, requests } = await calling("http.request", respond, "retry: 2");
  expect((await failure({ url: "/", method: "POST", json: 1 })).in_doubt).toBe(true);
  expect(requests).toMatchObject([{ method: "POST" }, { method: "GET", target: "/result", text: "" }]);
  expect((await failure({ url: "/" })).message).toContain("more than 20 times");
});

test("pages are joined, and one at another origin gets no credentials", async () => {
  const other = await standIn(inTurn({ json: [4] }));
  const respond = inTurn(
    { json: [1, [2]], headers: { link: '</no>; title="a, b"; rel="prev", </p?ids=1,2>; rel="last next"' } },
    { json: [3], headers: { link: `<${other.url}>;rel=next` } },
  );
  const { call, requests } = await calling("http.request", respond);
  expect((await call({ url: "/", paginate: "link", headers: HEADERS })).body).toEqual([1, [2], 3, 4]);
  expect(requests[1]).toMatchObject({ target: "/p?ids=1,2", headers: { "x-custom": "mine too" } });
  expect(JSON.stringify(other.requests)).not.toContain("mine");
});

test("the lists inside pages are joined, and pages that never end fail", async () => {
  const headers = { link: '</2>; rel="next"' };
  const respond = inTurn(
    { json: { total: 2, items: [1] }, headers },
    { json: { total: 2, items: [2] } },
    { json: [], headers },
  );
  const { call, failure } = await calling("http.request", respond);
  expect((await call({ url: "/", paginate: "link" })).body).toEqual({ total: 2, items: [1, 2] });
  expect((await failure({ url: "/", paginate: "link" })).message).toContain("circle");
});
