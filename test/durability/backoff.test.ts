import { expect, test } from "vitest";
import { compiled } from "../support/compile.js";
import { exits } from "../support/project.js";
import { cli, r1 } from "../support/runs.js";

test("exponential back-off stops at 600 times the first delay", async () => {
  const project = await compiled("", cli("a", "exit 1", "retry=11", "retry_delay: 1", "retry_backoff: exponential"));
  const { stderr } = exits(1, await r1(project));
  expect(stderr.match(/again in \d+ ms/g)?.slice(-2)).toEqual(["again in 512 ms", "again in 600 ms"]);
});
