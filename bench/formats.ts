// `check`, `build` and `import` of the formats other than Markdown.
import { stringify } from "yaml";
import { measure } from "./measure.js";
import { againstNode, type Row, ratio } from "./rows.js";
import { range } from "./workloads.js";

const flowai = (count: number) =>
  stringify({
    name: "bench",
    version: "1",
    defaults: { worktree_disabled: true },
    nodes: Object.fromEntries(
      range(count).map((n) => [
        `s${n}`,
        {
          type: "agent",
          label: `Stage ${n}`,
          inputs: n > 0 ? [`s${n - 1}`] : [],
          prompt: `Read ${n > 0 ? `{{input.s${n - 1}}}` : "the task"}.\nWrite {{node_dir}}/out.md.\n`,
          validate: [{ type: "file_not_empty", path: "{{node_dir}}/out.md" }],
        },
      ]),
    ),
  });

const runner = (count: number) =>
  JSON.stringify(
    { name: "bench", steps: range(count).map((n) => ({ id: `s${n}`, prompt: `Do part ${n}.` })) },
    null,
    2,
  );

const relayflows = (count: number) =>
  stringify({
    version: "0.1.0",
    cli: "claude",
    steps: range(count).map((n) => ({
      id: `s${n}`,
      ...(n % 2 ? { type: "agent", instruction: `Do part ${n}.` } : { type: "deterministic", command: `echo ${n}` }),
      dependsOn: n > 0 ? [`s${n - 1}`] : [],
      verification: { type: "output_contains", value: String(n) },
    })),
  });

const FORMATS = [
  ["flowai", "workflow.yaml", flowai],
  ["runner", "bench.json", runner],
  ["relayflows", "bench.flow.yaml", relayflows],
] as const;

const SIZES = [
  { count: 3, checkLimit: 4 },
  { count: 1000, checkLimit: 10 },
];

export const FORMAT_ROWS: Row[] = FORMATS.flatMap(([format, file, make]): Row[] => [
  ...SIZES.flatMap(({ count, checkLimit }): Row[] => {
    const steps = `${count.toLocaleString("en")} ${format} steps`;
    return [
      [`check: ${steps}`, (stage) => againstNode(stage, stage.wfc("check", make(count), file), checkLimit)],
      [
        `import: ${steps}, to Markdown and to ${format}`,
        async (stage) => {
          const [check, ...imports] = await measure(
            stage.wfc("check", make(count), file),
            stage.wfc("import", make(count), file),
            stage.wfc("import", make(count), file, "--to", format),
          );
          return imports.map((work) => ratio(work, check, "check", 1.5));
        },
      ],
    ];
  }),
  [`build: 3 ${format} steps`, (stage) => againstNode(stage, stage.wfc("build", make(3), file), 15)],
]);
