import { startOrder } from "../ir/routes.js";
import type { Step, Workflow } from "../ir/workflow.js";

/** What a script's `--dry-run` prints: its steps in their order, those of a graph by level. */
export function planOf({ name, steps, cleanups }: Workflow): string {
  const endings = cleanups.flatMap(({ on, step }) => describe(step, `, on ${on}`));
  return [
    `The steps of ${name}:`,
    ...indented(steps.flatMap((step) => describe(step))),
    ...(endings.length > 0 ? ["At the end:", ...indented(endings)] : []),
  ].join("\n");
}

const indented = (lines: string[]) => lines.map((line) => `  ${line}`);

function describe(step: Step, note = ""): string[] {
  const head = `${step.id} (${step.kind}${step.fanOut ? ", for each item" : ""}${note})${step.label ? `: ${step.label}` : ""}`;
  if (step.kind !== "parallel")
    return [head, ...indented("steps" in step ? step.steps.flatMap((inner) => describe(inner)) : [])];
  const depths = new Map<string, number>();
  for (const { id, needs = [] } of startOrder(step.steps))
    depths.set(
      id,
      needs.reduce((depth, { text }) => Math.max(depth, (depths.get(text) ?? 0) + 1), 0),
    );
  const levels: Step[][] = Array.from(new Set(depths.values()), () => []);
  for (const inner of step.steps) levels[depths.get(inner.id) ?? 0]?.push(inner);
  return [
    head,
    ...indented(
      levels.flatMap((level, index) => [`Level ${index + 1}:`, ...indented(level.flatMap((inner) => describe(inner)))]),
    ),
  ];
}
