import { expect, test } from "vitest";
import { exits } from "../support/project.js";
import { calling, inTurn, type Respond, standIn, TOKEN } from "./stand-in.js";

const SHOP = { owner: "acme", repo: "shop" };
const pull = (number: number, days = 0) => ({
  number,
  title: `Pull ${number}`,
  body: null,
  state: "open",
  url: `https://api.github.example/pulls/${number}`,
  html_url: `https://github.example/pull/${number}`,
  user: number === 1 ? null : { login: "ada" },
  base: { ref: "main" },
  head: { ref: "fix" },
  merged: false,
  draft: true,
  updated_at: new Date(Date.now() - days * 86_400_000).toISOString(),
});
const MADE = { number: 7, url: "https://github.example/pull/7", state: "open" };

/** Pull request n was last updated n and a half days ago. */
const pulls =
  (count: number): Respond =>
  ({ url }) => {
    const [page, size] = [Number(url.searchParams.get("page") ?? 1), Number(url.searchParams.get("per_page") ?? 30)];
    const all = Array.from({ length: count }, (_, index) => pull(index + 1, index + 1.5));
    const link = (to: number, rel: string) =>
      `<${url.origin}/repositories/1/pulls?per_page=${size}&page=${to}>; rel="${rel}"`;
    const links = [link(1, "first"), ...(page * size < count ? [link(page + 1, "next")] : [])];
    return { json: all.slice((page - 1) * size, page * size), headers: { link: links.join(", ") } };
  };

test("get_pr signs in, names its API version, and works below a path", async () => {
  const { call, requests, project } = await calling("github.get_pr", inTurn({ json: pull(7) }));
  project.env.GITHUB_API_URL += "/api/v3/";
  expect(await call({ ...SHOP, number: 7 })).toEqual({
    ...MADE,
    title: "Pull 7",
    author: "ada",
    base: "main",
    head: "fix",
    merged: false,
    draft: true,
  });
  expect(requests).toMatchObject([
    {
      target: "/api/v3/repos/acme/shop/pulls/7",
      headers: { authorization: `Bearer ${TOKEN}`, "x-github-api-version": "2022-11-28", "user-agent": "wfc" },
    },
  ]);
});

test.each([
  ["create_pr", { title: "Fix ✓", head: "fix", base: "main", body: "Why", draft: true }, "POST pulls", pull(7), MADE],
  ["create_issue", { title: "Bug", body: "How", labels: ["bug"], assignees: ["ada"] }, "POST issues", pull(7), MADE],
  [
    "add_label",
    { number: 7, labels: ["b"] },
    "POST issues/7/labels",
    [{ name: "a" }, { name: "b" }],
    { labels: ["a", "b"] },
  ],
  [
    "merge_pr",
    { number: 7, merge_method: "squash", commit_message: "Why" },
    "PUT pulls/7/merge",
    { merged: true, message: "Merged", sha: "6dcb" },
    undefined,
  ],
])("%s sends its arguments", async (name, args, route, json, result) => {
  const { call, requests } = await calling(`github.${name}`, inTurn({ json }));
  expect(await call({ ...SHOP, ...args })).toEqual(result ?? json);
  expect(requests.map(({ method, target, json }) => [`${method} ${target}`, json])).toEqual([
    [route.replace(" ", " /repos/acme/shop/"), { ...args, number: undefined }],
  ]);
});

test("adding no labels writes nothing, and labels that GitHub drops draw a notice", async () => {
  const labels = await calling("github.add_label", inTurn({ json: [{ name: "a" }] }));
  expect(await labels.call({ ...SHOP, number: 7, labels: [] })).toEqual({ labels: ["a"] });
  expect(labels.requests).toMatchObject([{ method: "GET" }]);
  const issues = await calling("github.create_issue", inTurn({ json: { ...pull(7), labels: [] } }));
  expect(exits(0, await issues.run({ ...SHOP, title: "Bug", labels: ["bug"] })).stderr).toContain("without its labels");
});

test("counts and lists cover every page", async () => {
  const counting = await calling("github.count_open_prs", pulls(250));
  expect(await counting.call({ ...SHOP, base: "v1&x" })).toEqual({ count: 250 });
  expect(Object.fromEntries(counting.requests[0].url.searchParams)).toMatchObject({ state: "open", base: "v1&x" });

  const { call } = await calling("github.list_stale_prs", pulls(250));
  expect((await call({ ...SHOP, days_since_update: 11 })).pull_requests).toHaveLength(240);
  expect((await call({ ...SHOP, days_since_update: 0 })).pull_requests.at(-1).author).toBe("ghost");
  expect((await call({ ...SHOP, days_since_update: 11, limit: 2 })).pull_requests).toMatchObject([
    { number: 250, days_since_update: 250, url: "https://github.example/pull/250" },
    { number: 249 },
  ]);
});

test("a value stays one segment of the path", async () => {
  const { call, failure, requests } = await calling("github.get_pr", inTurn({ json: pull(7) }));
  await call({ owner: "a/../b", repo: "%2e%2e?x#y", number: 7 });
  expect((await failure({ ...SHOP, repo: "..", number: 7 })).message).toContain('`repo` cannot be ".."');
  expect(requests.map(({ target }) => target)).toEqual(["/repos/a%2F..%2Fb/%252e%252e%3Fx%23y/pulls/7"]);
});

test("a write follows a renamed repository", async () => {
  const moved = { status: 307, headers: { location: "/repositories/1/issues" } };
  const { call, requests } = await calling("github.create_issue", inTurn(moved, { json: pull(7) }));
  expect(await call({ ...SHOP, title: "Bug" })).toEqual(MADE);
  expect(requests[1]).toMatchObject({
    method: "POST",
    json: { title: "Bug" },
    headers: { authorization: `Bearer ${TOKEN}` },
  });
});

test("neither a redirect nor a next page leads to another origin", async () => {
  const other = await standIn(inTurn({ json: [] }));
  const away = inTurn(
    { status: 301, headers: { location: other.url } },
    { json: [], headers: { link: `<${other.url}>; rel="next"` } },
  );
  const { failure } = await calling("github.count_open_prs", away);
  for (const _ of ["redirect", "link"]) expect((await failure(SHOP)).message).toContain(`points to ${other.url}`);
  expect(other.requests).toEqual([]);
});

test.each([
  [
    422,
    { message: "Validation Failed", errors: [{ message: "No commits between" }] },
    "Validation Failed: No commits between (HTTP 422",
  ],
  [401, { message: `Bad credentials ${TOKEN}` }, /Bad credentials <secret GITHUB_TOKEN>.*\nCheck GITHUB_TOKEN/],
  [403, { message: "Resource not accessible by integration" }, "Check GITHUB_TOKEN"],
])("a %i is shown in GitHub's words, and sent once", async (status, json, said) => {
  const { failure, requests } = await calling("github.create_issue", inTurn({ status, json }), "retry: 2");
  const { message, in_doubt } = await failure({ ...SHOP, title: "Bug" });
  expect(message).toMatch(said);
  expect([in_doubt, requests.length]).toEqual([undefined, 1]);
});

test("a write waits out a primary and a secondary rate limit", async () => {
  let reset = 0;
  const respond: Respond = (_, count) => {
    reset ||= Math.ceil(Date.now() / 1000) + 1;
    const limits = [{ "x-ratelimit-remaining": "0", "x-ratelimit-reset": `${reset}` }, { "retry-after": "1" }];
    return count > 2 ? { json: pull(7) } : { status: 403, headers: limits[count - 1], json: { message: "Slow down" } };
  };
  const { call, requests } = await calling("github.create_issue", respond, "retry: 2");
  expect(await call({ ...SHOP, title: "Bug" })).toEqual(MADE);
  expect(requests[1].at).toBeGreaterThanOrEqual(reset * 1000);
  expect(requests[2].at).toBeGreaterThanOrEqual(requests[1].at + 1000);
});

test("a secondary limit that names no time asks for a minute", async () => {
  const limited = { status: 403, json: { message: "You have exceeded a secondary rate limit." } };
  const { failure } = await calling("github.count_open_prs", inTurn(limited));
  expect((await failure(SHOP)).message).toContain("asks to wait 60 s");
});

test("a reply that is not GitHub's is no result", async () => {
  const { failure } = await calling("github.count_open_prs", inTurn({ body: "<h1>Sign in</h1>" }, { json: {} }));
  expect((await failure(SHOP)).message).toContain("The reply is not JSON: <h1>Sign in</h1>");
  expect((await failure(SHOP)).message).toContain("The reply cannot be read");
});
