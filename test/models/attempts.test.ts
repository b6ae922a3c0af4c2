import { expect, test } from "vitest";
import { costOf } from "../../runtime-lib/models/price.js";
import { compiled } from "../support/compile.js";
import { API_KEY, OPENAI, serve, serveModel } from "../support/model-server.js";
import { exits, outputsOf } from "../support/project.js";

const GOOD = { title: "fix: it" };

const asking = (more = "", llm = OPENAI) =>
  compiled(
    llm,
    `step ask type=llm retry=2 {\n  prompt: Name it.\n  schema: { title: string }\n  ${more}\n}\noutput { title: steps.ask.title }`,
  );

const raw = (text: string, $finish = "stop") => ({ $finish, text });

test("each attempt is told what was wrong with the one before", async () => {
  const project = await asking('verify: [{ matches: "^fix", in: result.title }]');
  const requests = await serveModel(project, (_, count) => [{ title: 7 }, { title: "Oops" }, GOOD][count - 1]);
  expect(outputsOf(await project.run())).toEqual(GOOD);
  expect(requests[0].text).toBe("Guidance.\nName it.");
  expect(requests[1].text).toMatch(/\{"title":7\}[\s\S]*title must be string/);
  expect(requests[2].text).toMatch(/Oops[\s\S]*must match \/\^fix\//);
});

test("an answer that is cut off fails, even if it parses, and is charged", async () => {
  const project = await asking("llm: { max_tokens: 50, temperature: 0 }");
  const requests = await serveModel(project, (_, count) =>
    raw(count === 1 ? '{"title":"a' : '{"title":"a"}', "length"),
  );
  const { stderr } = exits(1, await project.run());
  expect(stderr).toContain("token limit of 50. Shorten it, or raise `llm.max_tokens`");
  expect(stderr).toContain("360 tokens");
  expect(requests).toHaveLength(3);
  expect(requests[0]).toMatchObject({ max_tokens: 50, temperature: 0 });
});

test("an ID that a number cannot hold arrives with all its digits", async () => {
  const project = await asking();
  await serveModel(project, () => raw('{"title": 1234567890123456789}'));
  expect(outputsOf(await project.run())).toEqual({ title: "1234567890123456789" });
});

test("JSON is found in a fence and after thoughts, and nowhere else", async () => {
  const project = await asking();
  const json = JSON.stringify({ title: "```json\n{}```" });
  for (const reply of [json, `Here it is:\n\`\`\`json\n${json}\n\`\`\`\nEnjoy.`, `<think>{ hm }</think>\n${json}`]) {
    const requests = await serveModel(project, () => raw(reply));
    expect([outputsOf(await project.run()), requests.length]).toEqual([JSON.parse(json), 1]);
  }
  await serveModel(project, () => raw("I would say { title: x }"));
  expect(exits(1, await project.run()).stderr).toContain("The answer is not JSON.");
});

test("Retry-After is honoured as seconds and as a date", async () => {
  const project = await asking();
  let allowedAt = 0;
  const requests = await serveModel(project, (_, count) => {
    if (Date.now() < allowedAt) return { $status: 400, message: "too early" };
    allowedAt = count === 1 ? Date.now() + 1000 : Math.ceil(Date.now() / 1000 + 1.1) * 1000;
    const wait = count === 1 ? "1" : new Date(allowedAt).toUTCString();
    return count === 3 ? GOOD : { $status: 429, headers: { "retry-after": wait } };
  });
  expect(outputsOf(await project.run())).toEqual(GOOD);
  expect(requests.map(({ text }) => text)).toEqual(Array(3).fill("Guidance.\nName it."));
});

test("a step makes one request an attempt, and none again that cannot succeed", async () => {
  const project = await asking("retry_delay: 0");
  for (const [error, count] of [
    [{ $status: 500 }, 3],
    [{ $status: 429 }, 3],
    [{ $status: 429, code: "insufficient_quota" }, 1],
    [{ $status: 429, headers: { "retry-after": "86400" } }, 1],
    [{ $status: 404 }, 1],
    [{ $status: 401, message: `Incorrect key ${API_KEY}` }, 1],
  ] as const) {
    const requests = await serveModel(project, () => error);
    const { stderr } = exits(1, await project.run());
    expect(stderr).toContain(`(HTTP ${error.$status})`);
    expect(stderr).not.toContain(API_KEY);
    expect(requests, JSON.stringify(error)).toHaveLength(count);
  }
});

test("a server that hangs up, says nothing or is no API fails the step with the cause", async () => {
  const project = await asking("retry_delay: 0\n  timeout: 400");
  const failure = async (url: string) => {
    Object.assign(project.env, { OPENAI_API_KEY: API_KEY, OPENAI_BASE_URL: url });
    return exits(1, await project.run()).stderr;
  };
  expect(await failure(await serve((request) => request.socket.destroy()))).toContain("Check the network");
  expect(await failure(await serve(() => {}))).toContain("Timed out");
  expect(await failure(await serve((_, response) => response.end("<html>")))).toContain("Invalid JSON response");
  expect(await failure("localhost:11434")).toContain("OPENAI_BASE_URL must be a URL");
});

test("the author's price counts for a model that the table lacks", async () => {
  const project = await asking("", "llm: { provider: openai, model: mine, price: { input: 1000, output: 5000 } }");
  await serveModel(project, () => GOOD);
  expect(exits(0, await project.run()).stderr).toContain("$0.20");
});

test("cached input and long prompts have their own rates", () => {
  const price = { input: { base: 1, tiers: [{ above: 1e6, rate: 2 }] }, cachedInput: 0.5, output: 10 };
  expect(costOf(price, { input: 1e6, cachedInput: 5e5, output: 1e5 })).toBeCloseTo(1.75);
  expect(costOf(price, { input: 2e6, cachedInput: 0, output: 0 })).toBeCloseTo(4);
});
