// The commands of the author's loop.
import { built, cached, cold, continued, plain, runCall, setUp, wfc } from "../harness/jobs.js";
import { type Expected, execute, processJob } from "../harness/process-job.js";
import type { MakeJob, Row } from "../harness/row.js";
import { times } from "../harness/targets.js";
import { INPUTS, MODEL, SKILL, skill, step } from "../workloads/markdown.js";
import { mixed } from "../workloads/mixed.js";
import { commands, transforms } from "../workloads/uniform.js";
import { range, type Sized } from "../workloads/workload.js";

const sizes = [3, 100, 1000];

const withFixture: Sized = (count) => {
  const workload = commands(count);
  const cli = Object.fromEntries(range(count).map((n) => [`s${n}`, { stdout: "mocked" }]));
  const fixture = { inputs: JSON.parse(INPUTS), mocks: { cli }, expect: { outputs: { n: "mocked".length } } };
  return { ...workload, files: { ...workload.files, "skill.fixture.json": JSON.stringify(fixture) } };
};

/** Counts up, and asks a model about the sum. */
const endingInPrompt: Sized = (count) => {
  const add = (n: number) =>
    step(`s${n}`, "transform", `input: ${n > 0 ? `steps.s${n - 1}` : "0"}`, "expr: input + 1", "out: number");
  const ask = step("ask", "llm", `prompt: "Is it {{ steps.s${count - 1} }}?"`, "schema: { n: number }");
  return skill({ frontmatter: MODEL, steps: [...range(count).map(add), ask], output: "steps.ask.n" }, count, {
    result: `Is it ${count}?`,
  });
};

const resumeCommand: MakeJob = async (stage, size) => {
  const workload = transforms(size, { gated: true });
  const { cwd, env } = await setUp(stage, workload);
  const start = { cwd, env: { ...env, XDG_CACHE_HOME: stage.folder() }, ...runCall(workload) };
  return continued(stage, start, wfc("resume", SKILL, "--answer", `${workload.gate}=yes`));
};

/** In a folder where a script has run once. */
const afterRun =
  (expect: Expected, ...args: string[]): MakeJob =>
  async (stage, size) => {
    const run = await built(stage, transforms(size));
    await execute(run);
    return processJob({ ...run, args: wfc(...args), expect });
  };

export const AUTHORING_ROWS: Row[] = [
  { name: "`run`, build cached", sizes, job: cached(transforms, runCall), targets: { 3: [times(2.5)] } },
  { name: "`run`, cold", sizes, job: cold(transforms, runCall) },
  { name: "`resume`, build cached", sizes, job: resumeCommand },
  {
    name: "`dryrun`, build cached",
    sizes,
    job: cached(mixed, () => ({ args: wfc("dryrun", SKILL, "--input", INPUTS), expect: "Review part 2" })),
  },
  {
    name: "`test`, build cached",
    sizes,
    job: cached(withFixture, () => ({ args: wfc("test", SKILL), expect: /passed/ })),
  },
  {
    name: "`assemble`, build cached",
    sizes,
    job: cached(endingInPrompt, ({ result }) => ({
      args: wfc("assemble", SKILL, "--step", "ask", "--input", INPUTS),
      expect: result,
    })),
  },
  { name: "`graph`", sizes, job: cold(mixed, () => ({ args: wfc("graph", SKILL), expect: /^flowchart.* --> /ms })) },
  ...["table", "json", "html"].map((format) => ({
    name: `\`inspect-run\`, as ${format}`,
    sizes,
    job: afterRun(/\bs2\b/, "inspect-run", "--format", format),
  })),
  { name: "`runs`", sizes, job: afterRun("bench", "runs") },
  plain("new.md", "init", "-o", "new.md"),
  plain("unknown-step", "explain", "unknown-step"),
  plain("$schema", "schema", "flowai"),
  plain("file.read", "tools", "list"),
  plain("content", "tools", "inspect", "file.read"),
  plain("Compile:", "--help"),
];
