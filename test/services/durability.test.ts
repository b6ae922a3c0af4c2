// What is sent again, and what never is.
import { expect, test } from "vitest";
import { compiled } from "../support/compile.js";
import { exits, outputsOf } from "../support/project.js";
import { type Answer, calling, inTurn, standIn } from "./stand-in.js";

const RETRY = "retry: 2\n  retry_delay: 1";
const WRITE = { url: "/", method: "POST", json: {} };
const DONE = { json: { id: 1 } };

const DOUBTS: [string, Answer, string][] = [
  ["a server error", { status: 502 }, ""],
  ["a broken connection", "hang up", ""],
  ["a timeout", "never", "timeout: 1s"],
  ["a result that misses `out`", { json: {} }, "out: { body: { id: number } }"],
  ["a missed check", { json: {} }, "verify: [{ if: result.body.id == 1 }]"],
];

test.each(DOUBTS)("after %s, a read is retried, and a write waits for a person", async (_, trouble, setting) => {
  const respond = inTurn(trouble, DONE, trouble, DONE);
  const { call, run, project, requests } = await calling("http.request", respond, `${RETRY}\n  ${setting}`);
  expect((await call({ url: "/" })).body).toEqual({ id: 1 });

  exits(1, await run(WRITE));
  expect(exits(3, await project.run("--resume")).stderr).toContain("may or may not have had its effect");
  expect(requests.map(({ method }) => method)).toEqual(["GET", "GET", "POST"]);
  expect(outputsOf(await project.run("--resume", "--answer", "it=retry")).result.body).toEqual({ id: 1 });
});

test("`recovery: retry` lets a write be repeated, unless `done_if` finds it made", async () => {
  const settings = `${RETRY}\n  recovery: retry\n  done_if: cat made.json`;
  const { call, project, requests } = await calling(
    "http.request",
    inTurn({ status: 500 }, DONE, { status: 500 }),
    settings,
  );
  expect((await call(WRITE)).body).toEqual({ id: 1 });
  project.write("made.json", '{ "status": 200, "headers": {}, "body": { "id": 9007199254740993 } }');
  expect((await call(WRITE)).body).toEqual({ id: "9007199254740993" });
  expect(requests).toHaveLength(3);
});

test("a write that was turned down, or never left, is retried, and resumed unasked", async () => {
  const busy = { status: 429 };
  const { failure, project, requests, url } = await calling("http.request", inTurn(busy, busy, busy, DONE), RETRY);
  expect((await failure(WRITE)).reason).toBe("retries_exhausted");
  exits(0, await project.run("--resume"));
  expect(requests).toHaveLength(4);

  // The stand-in speaks no TLS, so the handshake fails.
  const { reason, message, in_doubt } = await failure({ ...WRITE, url: url.replace("http", "https") });
  expect([reason, message, in_doubt]).toEqual([
    "retries_exhausted",
    expect.stringContaining("Cannot reach"),
    undefined,
  ]);
});

test("a group's retry does not repeat a write in doubt", async () => {
  const { url, requests } = await standIn(inTurn({ status: 504 }));
  const project = await compiled(
    "",
    `parallel both retry=2 {\n  steps: [it]\n}\nstep it type=tool {\n  tool: http.request\n  with: { url: "${url}", method: POST }\n}`,
  );
  exits(3, await project.run());
  expect(requests).toHaveLength(1);
});

test.each([
  ["GET", 0, 2],
  ["POST", 3, 1],
])("after a kill during a %s, a resume exits %i", async (method, code, sent) => {
  const { url, project, requests } = await calling("http.request", inTurn("never", DONE));
  const script = project.start("skill.mjs", "--input", JSON.stringify({ args: { url, method } }));
  await expect.poll(() => requests.length, { timeout: 30_000 }).toBe(1);
  script.kill("SIGKILL");
  await script.done;
  exits(code, await project.run("--resume"));
  expect(requests).toHaveLength(sent);
});
