// Workflows in the formats other than Markdown. Their agents are the stand-in in `bin/`.
import { stringify } from "yaml";
import { range, type Sized, type Workload } from "./workload.js";

const alone = (file: string, text: string, result: string): Workload => ({ file, files: { [file]: text }, result });
const say = (n: number) => `Do part ${n}.\nSay: part-${n}\n`;

export const flowai: Sized = (count) => {
  const node = (n: number) => ({
    type: "agent",
    label: `Stage ${n}`,
    inputs: n > 0 ? [`s${n - 1}`] : [],
    prompt: `Read ${n > 0 ? `{{input.s${n - 1}}}` : "the task"}.\nAppend to {{node_dir}}/out.md.\n`,
    validate: [{ type: "file_not_empty", path: "{{node_dir}}/out.md" }],
  });
  const nodes = Object.fromEntries(range(count).map((n) => [`s${n}`, node(n)]));
  const text = stringify({ name: "bench", version: "1", defaults: { worktree_disabled: true }, nodes });
  return alone("workflow.yaml", text, `s${count - 1}`);
};

const runner: Sized = (count) => {
  const steps = range(count).map((n) => ({ id: `s${n}`, prompt: say(n) }));
  return alone("bench.json", JSON.stringify({ name: "bench", steps }, null, 2), `part-${count - 1}`);
};

const relayflows: Sized = (count) => {
  const steps = range(count).map((n) => ({
    id: `s${n}`,
    ...(n % 2 ? { type: "agent", instruction: say(n) } : { type: "deterministic", command: `echo part-${n}` }),
    dependsOn: n > 0 ? [`s${n - 1}`] : [],
    verification: { type: "output_contains", value: `part-${n}` },
  }));
  return alone("bench.flow.yaml", stringify({ version: "0.1.0", cli: "claude", steps }), `part-${count - 1}`);
};

function flowOf(statements: string[], sum: string, expected: number): Workload {
  const text = `import { flow } from "@relayflows/surface";

export default flow("bench", async (f) => {
  ${statements.join("\n  ")}
  f.done("success", { detail: \`The sum is \${${sum}}.\` });
});
`;
  return alone("bench.flow.ts", text, `The sum is ${expected}.`);
}

export const typescriptFlow: Sized = (count, { gated } = {}) => {
  const additions = range(count).map((i) => `n += Number(await f.run("echo ${i % 2 ? 2 : 1}"));`);
  const gate = gated ? ['await f.human("Go on?", { to: "owner" });'] : [];
  return { ...flowOf(["let n = 0;", ...additions, ...gate], "n", count + (count >> 1)), gate: `human-${count + 1}` };
};

export const typescriptChain: Sized = (count) => {
  const steps = range(count).map((i) => `const n${i + 1} = Number(await f.run(\`echo \${n${i} + 1}\`));`);
  return flowOf(["const n0 = 0;", ...steps], `n${count}`, count);
};

/** By the names that `wfc import --to` takes. */
export const DATA_FORMATS = { flowai, runner, relayflows };
