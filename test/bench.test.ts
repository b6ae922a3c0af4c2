import { expect, onTestFinished, test } from "vitest";
import { excessGrowth } from "../bench/harness/growth.js";
import { EMPTY_NODE, type Point } from "../bench/harness/row.js";
import { Stage } from "../bench/harness/stage.js";

function growthOf(sizes: number[], cost: (size: number) => number) {
  const references = new Map([[EMPTY_NODE, { ms: 20 }]]);
  const row = sizes.map((size): Point => ({ size, work: { ms: cost(size) }, references }));
  return row.map((point) => excessGrowth(point, row, "ms"));
}

function stage(): Stage {
  const made = new Stage();
  onTestFinished(() => made.close());
  return made;
}

test("linear work is not flagged, whatever its fixed cost", () => {
  expect(growthOf([0, 1000, 10_000], (size) => 300 + size)).toEqual([undefined, undefined, undefined]);
});

test("a large fixed cost does not hide quadratic work", () => {
  expect(growthOf([0, 100, 1000], (size) => 300 + size ** 2 / 200)).toEqual([undefined, undefined, 6.25]);
});

test("a job with a wrong output or exit code fails", async () => {
  await expect(stage().module("console.log(41)", "42").time()).rejects.toThrow("does not give 42");
  await expect(stage().module("process.exit(5)").time()).rejects.toThrow("ended with 5");
});

test("a round finds nothing that an earlier one left in its home", async () => {
  const job = stage().module('(await import("node:fs")).mkdirSync(process.env.HOME + "/.cache");');
  await job.time();
  await expect(job.time()).resolves.toBeTypeOf("number");
});
