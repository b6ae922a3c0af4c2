import { expect, test } from "vitest";
import { compiled } from "../support/compile.js";
import { exits, outputsOf } from "../support/project.js";
import { withTool } from "../support/tool.js";

test("util.complete gives its input back, and `out` checks it", async () => {
  const project = await compiled(
    "inputs:\n  n: any",
    "step it type=tool {\n  tool: util.complete\n  with: { n: inputs.n, more: [null] }\n  out: { n: integer }\n}\noutput { all: steps.it }",
  );
  expect(outputsOf(await project.run("--n", "1"))).toEqual({ all: { n: 1, more: [null] } });
  expect(exits(1, await project.run("--n", "1.5")).stderr).toContain("n must be integer");
});

test("util.fail does not stop the run", async () => {
  const { call } = await withTool("util.fail");
  expect(await call({ message: "No good." })).toEqual({ message: "No good." });
});
