// Markdown workflows that each stress one thing.
import { MODEL, modelServer, START, skill, skillText, step } from "./markdown.js";
import { range, type Sized } from "./workload.js";

/** The step before this one, or the input. */
const previous = (index: number, field = "") => (index > 0 ? `steps.s${index - 1}${field}` : "inputs.start");

/** Step `i` adds `i` to the result of the one before it. */
const chainTotal = (count: number) => START + (count * (count - 1)) / 2;

export const transforms: Sized = (count, variant) => {
  const steps = range(count).map((i) =>
    step(`s${i}`, "transform", `input: ${previous(i, ".n")}`, `expr: "{ n: input + ${i} }"`, "out: { n: number }"),
  );
  return skill({ steps, output: previous(count, ".n"), ...variant }, chainTotal(count));
};

export const commands: Sized = (count) => {
  const steps = range(count).map((i) => step(`s${i}`, "cli", `command: "echo {{ ${previous(i, ".exit_code")} }}"`));
  return skill({ steps, output: previous(count, ".stdout.length") }, "0\n".length);
};

export const writes: Sized = (count) => {
  const write = (i: number) =>
    step(`s${i}`, "tool", "tool: file.write", `with: { path: out.txt, content: "line ${i} {{ inputs.start }}" }`);
  const read = step("read", "tool", "tool: file.read", "with: { path: out.txt }");
  const steps = [...range(count).map(write), read];
  return skill({ steps, output: "steps.read.content.length" }, `line ${count - 1} ${START}`.length);
};

/** Runs the step for `count` items, and counts the results that pass `test`. */
const overItems = (count: number, type: string, body: string[], test: string) => ({
  steps: [
    step("items", "transform", `expr: "Array.from({ length: ${count} }, (_, index) => 'file-' + index)"`),
    step("all", type, "each: steps.items", ...body),
    step("passed", "transform", "input: steps.all", `expr: "input.filter((one) => ${test}).length"`),
  ],
  output: "steps.passed",
});

export const fanOut: Sized = (count, variant) =>
  skill(
    { ...overItems(count, "tool", ["tool: file.exists", "with: { path: item }"], "!one.exists"), ...variant },
    count,
  );

export const oneModelCall: Sized = () => {
  const steps = [step("ask", "llm", 'prompt: "Hello"', "schema: { ok: boolean }")];
  return skill({ frontmatter: MODEL, steps, output: "steps.ask.ok ? 1 : 0" }, 1, { servers: modelServer(0) });
};

export const SLOW_CALLS = { ms: 100, atOnce: 20 };

export const slowModelCalls: Sized = (count) => {
  const ask = [`concurrency: ${SLOW_CALLS.atOnce}`, 'prompt: "Review {{ item }}"', "schema: { ok: boolean }"];
  const parts = { frontmatter: MODEL, ...overItems(count, "llm", ask, "one.ok") };
  return skill(parts, count, { servers: modelServer(SLOW_CALLS.ms) });
};

export const largeOutput: Sized = (megabytes, variant) => {
  const bytes = megabytes * 2 ** 20;
  const steps = [step("big", "cli", `command: "yes 0123456789 | head -c ${bytes}"`)];
  return skill({ steps, output: "steps.big.stdout.length", ...variant }, bytes);
};

const STEPS_PER_LEVEL = 20;

/** Each workflow does some steps of its own, and then calls the next. */
export const deepCalls: Sized = (depth, variant) => {
  const own = range(STEPS_PER_LEVEL).map((i) =>
    step(`s${i}`, "transform", `input: ${previous(i)}`, "expr: input + 1", "out: number"),
  );
  const last = previous(STEPS_PER_LEVEL);
  const level = (n: number) =>
    n === depth
      ? { steps: own, output: last }
      : {
          steps: [...own, step("deeper", "call", `workflow: ./level-${n + 1}.md`, `with: { start: ${last} }`)],
          output: "steps.deeper.n",
        };
  const files = Object.fromEntries(range(depth).map((n) => [`level-${n + 1}.md`, skillText(level(n + 1))]));
  return skill({ ...level(0), ...variant }, START + (depth + 1) * STEPS_PER_LEVEL, { files });
};
