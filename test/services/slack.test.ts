import { expect, test } from "vitest";
import { calling, inTurn, type Respond, TOKEN } from "./stand-in.js";

const MESSAGE = { channel: "C1", text: "Hello" };

test("post_message sends JSON, and refuses a text that Slack would cut short", async () => {
  const posted = { ok: true, ts: "1.2", channel: "C1" };
  const { call, failure, requests } = await calling("slack.post_message", inTurn({ json: { ...posted, message: {} } }));
  const args = { channel: "C1", text: "😀".repeat(40_000), blocks: [{ type: "divider" }] };
  expect(await call(args)).toEqual(posted);
  expect((await failure({ ...args, text: "x".repeat(40_001) })).message).toContain("40001 characters");
  const headers = { authorization: `Bearer ${TOKEN}`, "content-type": "application/json; charset=utf-8" };
  expect(requests).toMatchObject([{ method: "POST", target: "/chat.postMessage", headers, json: args }]);
});

test.each([
  [{ error: "not_in_channel" }, /not_in_channel\nInvite the app/, 1, undefined],
  [{ error: "missing_scope", needed: "chat:write" }, /chat:write.*\nCheck SLACK_BOT_TOKEN/, 1, undefined],
  [
    { error: "invalid_blocks", response_metadata: { messages: ["[ERROR] missing text"] } },
    /missing text/,
    1,
    undefined,
  ],
  [{ error: "ratelimited" }, /ratelimited/, 2, undefined],
  [{ error: "internal_error" }, /internal_error/, 1, true],
])("%j with status 200 fails the step", async (error, said, sent, isInDoubt) => {
  const settings = "retry: 1\n  retry_delay: 1";
  const { failure, requests } = await calling(
    "slack.post_message",
    inTurn({ json: { ok: false, ...error } }),
    settings,
  );
  const { message, in_doubt } = await failure(MESSAGE);
  expect([message, requests.length, in_doubt]).toEqual([expect.stringMatching(said), sent, isInDoubt]);
});

/** 40 messages, at most 15 to a page, as for an app outside the Marketplace. */
const history: Respond = ({ url }) => {
  const start = Number(url.searchParams.get("cursor"));
  const end = Math.min(40, start + Math.min(15, Number(url.searchParams.get("limit"))));
  const messages = Array.from({ length: end - start }, (_, n) => ({
    ts: `${start + n}`,
    ...(n > 0 && { text: "Hi", user: "U1" }),
  }));
  return {
    json: { ok: true, messages, has_more: end < 40, response_metadata: { next_cursor: end < 40 ? `${end}` : "" } },
  };
};

test("get_channel_history follows the cursor past short pages", async () => {
  const { call, failure } = await calling("slack.get_channel_history", history);
  const { messages } = await call({ channel: "C1" });
  expect(messages).toHaveLength(40);
  expect(messages.slice(0, 2)).toEqual([
    { ts: "0", text: "" },
    { ts: "1", text: "Hi", user: "U1" },
  ]);
  expect((await call({ channel: "C1", limit: 20 })).messages).toHaveLength(20);
  expect((await failure({ channel: "C1", limit: -1 })).message).toContain("`limit` is -1");
});

test("a retry goes on at the page that met the rate limit", async () => {
  const limited = { status: 429, headers: { "retry-after": "0" }, json: { ok: false, error: "ratelimited" } };
  const respond: Respond = (request, count) => (count % 2 === 0 ? limited : history(request, count));
  const { call, requests } = await calling("slack.get_channel_history", respond, "retry: 2");
  expect((await call({ channel: "C1" })).messages.map(({ ts }) => Number(ts))).toEqual([...Array(40).keys()]);
  expect(requests.map(({ url }) => url.searchParams.get("cursor"))).toEqual([null, "15", "15", "30", "30"]);
});

test("a first page is not passed off as the whole", async () => {
  const { failure } = await calling(
    "slack.get_channel_history",
    inTurn({ json: { ok: true, messages: [], has_more: true } }),
  );
  expect((await failure({ channel: "C1" })).message).toContain("gives no cursor");
});
