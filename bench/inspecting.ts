// `graph` and `inspect-run`.
import { inPackage } from "../src/package-root.js";
import { type Job, timeOnce } from "./measure.js";
import { againstNode, type Row } from "./rows.js";
import type { Stage } from "./stage.js";
import { commands, transforms } from "./workloads.js";

const wfcIn = (cwd: string, ...args: string[]): Job => ({ cwd, args: [inPackage("dist", "wfc.cjs"), ...args] });

async function finishedRun(stage: Stage, count: number): Promise<string> {
  const script = await stage.script(transforms(count));
  await timeOnce(script);
  return script.cwd;
}

const SIZES = [
  { count: 3, graphLimit: 4, inspectLimit: 3 },
  { count: 1000, graphLimit: 10, inspectLimit: 5 },
];

export const INSPECTING_ROWS: Row[] = SIZES.flatMap(({ count, graphLimit, inspectLimit }): Row[] => {
  const steps = `${count.toLocaleString("en")} steps`;
  return [
    [
      `graph: ${steps}`,
      (stage) =>
        againstNode(stage, wfcIn(stage.folder({ "skill.md": commands(count) }), "graph", "skill.md"), graphLimit),
    ],
    ...["table", "json", "html"].map(
      (format): Row => [
        `inspect-run: ${steps}, as ${format}`,
        async (stage) =>
          againstNode(stage, wfcIn(await finishedRun(stage, count), "inspect-run", "--format", format), inspectLimit),
      ],
    ),
  ];
});
