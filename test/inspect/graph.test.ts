import { expect, test } from "vitest";
import { MERMAID_LIMITS, mermaidOf } from "../../src/graph/mermaid.js";
import type { OutlineStep } from "../../src/graph/outline.js";
import { inPackage } from "../../src/package-root.js";
import { exits, Project, skill } from "../support/project.js";
import { cli } from "../support/runs.js";
import { hostileSpec, KEYWORDS, transforms } from "./workflows.js";

const arrowsIn = (chart: string) =>
  chart.split("\n").flatMap((line) => (/^ *\w+ -\.?->/.test(line) ? line.trim() : []));
const graphOf = async (p: Project, ...args: string[]) => exits(0, await p.wfc("graph", ...args)).stdout;

test("branches, fallbacks, jumps and clean-ups are arrows", async () => {
  const steps = `${cli("probe", "true", "fallback=rescue")}
branch good {\n  if: steps.probe.exit_code == 0\n  then: ship\n  else: fail\n}
${cli("ship", "true", "next=end")}${cli("rescue", "true")}${cli("tidy", "true", "run_on=failure")}`;
  expect(arrowsIn(await graphOf(new Project({ "skill.md": skill("", steps) }), "skill.md"))).toEqual([
    "s_probe --> s_good",
    "s_probe -.->|fallback| s_rescue",
    "s_good -->|yes| s_ship",
    "s_good -->|no| s_fail",
    "s_ship --> s_end",
    "s_rescue --> s_end",
    "s_end -.->|on failure| s_tidy",
  ]);
});

test.each([
  [
    "test/fixtures/journals/v1-waiting/skill.md",
    /subgraph s_ship .*for each of const.regions[\s\S]*s_stage --> s_confirm/,
  ],
  ["examples/flowai/.flowai-workflow/fix-bug", /-\.->\|next round\| s_edit[\s\S]*s_approve --> s_fix/],
  ["examples/runner/workflows/changelog.json", /s_collect --> s_write/],
  ["examples/relayflows/repair.flow.yaml", /s_repair --> s_retest/],
])("%s is drawn", async (file, expected) => {
  expect(await graphOf(new Project(), inPackage(file))).toMatch(expected);
});

test("any ID gets a node of its own, and no markup is left in a label", async () => {
  const chart = await graphOf(new Project({ "a.flow.json": hostileSpec() }), "a.flow.json");
  const ids = [...chart.matchAll(/^ +(s_\w*|s)\["/gm)].map(([, id]) => id);
  expect(ids.length).toBe(KEYWORDS.length);
  expect(new Set(ids).size).toBe(ids.length);
  expect(chart.replaceAll("<br>", "")).not.toMatch(/[<`$%&]/);
});

test("1,000 steps are folded to what Mermaid renders, unless all are asked for", async () => {
  const p = new Project({ "skill.md": skill("", transforms(1000)) });
  const { stdout, stderr } = exits(0, await p.wfc("graph", "skill.md"));
  expect(stdout).toContain("s990 … s999<br>10 steps");
  expect(stderr).toContain("--full");
  expect(arrowsIn(await graphOf(p, "skill.md", "--full"))).toHaveLength(999);
});

test("dense and deep workflows fit too", () => {
  const range = (count: number) => [...Array(count).keys()];
  const dense = range(300).map((n): OutlineStep => ({ id: `${"<".repeat(70)}${n}`, kind: "shell", needs: range(n) }));
  const deep = (level: number): OutlineStep[] =>
    range(6).map((n) => ({ id: `s${n}`, kind: "call", steps: level > 0 ? deep(level - 1) : undefined }));
  for (const steps of [[{ id: "all", kind: "parallel" as const, steps: dense }], deep(4)]) {
    const { text } = mermaidOf(steps);
    expect(arrowsIn(text).length).toBeGreaterThan(20);
    expect(arrowsIn(text).length).toBeLessThanOrEqual(MERMAID_LIMITS.edges);
    expect(text.length).toBeLessThan(MERMAID_LIMITS.characters);
  }
});

test("-o fences Markdown and spares the workflow, and what has no graph says why", async () => {
  const p = new Project({
    "skill.md": skill("", transforms(1)),
    "bad.md": skill("", "step a type=clii {}"),
    "a.flow.ts": "",
  });
  await graphOf(p, "skill.md", "-o", "docs/flow.md");
  expect(p.read("docs/flow.md")).toMatch(/^```mermaid\nflowchart TD\n.*\n```\n$/);
  expect(exits(2, await p.wfc("graph", "skill.md", "-o", "./skill.md")).stderr).toContain("part of the workflow");
  expect(exits(1, await p.wfc("graph", "bad.md"))).toMatchObject({
    stdout: "",
    stderr: expect.stringContaining("clii"),
  });
  expect(exits(1, await p.wfc("graph", "a.flow.ts")).stderr).toContain("wfc inspect-run");
});
