// A workflow's shape, without what its steps compute. Journals store it as JSON (docs/journal.md): add, never change.
import type { Expression } from "../ir/expressions.js";
import { formatExpression } from "../ir/format-expression.js";
import { routesOf, startOrder, type Target } from "../ir/routes.js";
import type { Cleanup, Step, Workflow } from "../ir/workflow.js";

export interface OutlineStep {
  id: string;
  kind: Step["kind"];
  label?: string;
  /** Its tool, command, condition or called workflow, or when its loop ends. */
  detail?: string;
  /** What it fans out over. */
  each?: string;
  skip_if?: string;
  /** For a `run_on` step. These come last. */
  run_on?: Cleanup["on"];
  /** In a `parallel`: the places of the siblings that must end first. */
  needs?: number[];
  /** In a sequence: where control goes, if not to the step after it. `null` is nowhere. */
  next?: Target | null;
  /** After a failure, or when a branch's condition does not hold. */
  otherwise?: Target;
  steps?: OutlineStep[];
}

export function outlineOf({ steps, cleanups }: Workflow): OutlineStep[] {
  return [...sequence(steps), ...cleanups.map(({ on, step }) => ({ ...describe(step), run_on: on }))];
}

function sequence(steps: Step[]): OutlineStep[] {
  const routes = routesOf(steps);
  return steps.map((step, index) => {
    const { onward = null, otherwise } = routes[index] ?? {};
    return Object.assign(describe(step), { next: onward === index + 1 ? undefined : onward, otherwise });
  });
}

function graph(steps: Step[]): OutlineStep[] {
  const ordered = startOrder(steps);
  const places = new Map(ordered.map(({ id }, index) => [id, index]));
  return ordered.map((step) => {
    const needs = new Set(step.needs?.flatMap(({ text }) => places.get(text) ?? []));
    return Object.assign(describe(step), { needs: needs.size > 0 ? [...needs] : undefined });
  });
}

const spell = (expression: Expression | undefined) => expression && formatExpression(expression);

function describe(step: Step): OutlineStep {
  const { id, kind, label, fanOut, skipIf } = step;
  // `--skip` is a way to run the workflow, and no part of its shape.
  const isSkipFlag = skipIf?.kind === "run";
  return {
    id,
    kind,
    label: label === id ? undefined : label,
    detail: detailOf(step),
    each: spell(fanOut?.items),
    skip_if: isSkipFlag ? undefined : spell(skipIf),
    steps: stepsIn(step),
  };
}

function stepsIn(step: Step): OutlineStep[] | undefined {
  if (step.kind === "call") return outlineOf(step.workflow);
  if (step.kind === "parallel") return graph(step.steps);
  return "steps" in step ? sequence(step.steps) : undefined;
}

function detailOf(step: Step): string | undefined {
  switch (step.kind) {
    case "tool":
      return step.tool.text;
    case "shell":
      return step.command.text.value.trim();
    case "branch":
      return spell(step.condition);
    case "call":
      return step.workflow.name;
    case "loop":
      return Object.entries({ while: step.while, until: step.until, "at most": step.max })
        .flatMap(([words, expression]) => (expression ? `${words} ${spell(expression)}` : []))
        .join(", ");
    default:
      return undefined;
  }
}
