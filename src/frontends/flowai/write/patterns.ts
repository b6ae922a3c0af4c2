// Recognises the steps and conditions that the reader makes of flowai's own constructs.
import type { Expression } from "../../../ir/expressions.js";
import { partsOfCommand } from "../../../ir/texts.js";
import type { Cleanup, Step, StepOf, Workflow } from "../../../ir/workflow.js";
import { fixedText, saysTheSame } from "../../shared/fixed-values.js";
import { pathInRun, valuesOf } from "./values.js";

export interface LoopExit {
  /** The loop's last step, which reads the verdict. */
  reader: Step;
  judge: Step;
  field: string;
  value: string;
}

export function exitOf({ steps, until }: StepOf<"loop">, workflow: Workflow): LoopExit | undefined {
  const reader = steps.at(-1);
  if (reader?.kind !== "tool" || reader.tool.text !== "file.field") return undefined;
  const value = comparedText(until, "==", reader, "value");
  const [path, name] = valuesOf(reader.args, "path", "field");
  const field = name && fixedText(name, workflow.constants);
  if (value === undefined || !path || field === undefined) return undefined;
  const judges = steps.filter((step) => step !== reader && givesVerdict(step, path, field));
  const judge = judges.findLast(({ folder }) => pathInRun(path)?.startsWith(`${folder}/`)) ?? judges.at(-1);
  return judge && { reader, judge, field, value };
}

/** flowai reads the file of the node's first rule for the field or, if it has no rules, its folder. */
function givesVerdict({ id, folder = id, verify }: Step, path: Expression, field: string): boolean {
  if (!verify?.length) return pathInRun(path) === folder;
  const rule = verify.find((check) => check.kind === "frontmatter-field" && check.field === field);
  return rule?.kind === "frontmatter-field" && saysTheSame(rule.path, path);
}

/** The folder of each source by its name, if the step merges folders of the run into its own. */
export function sourcesOf(step: Step): Map<string, string | undefined> | undefined {
  if (step.kind !== "tool" || step.tool.text !== "file.merge") return undefined;
  const [into, from] = valuesOf(step.args, "into", "from");
  if (pathInRun(into) !== (step.folder ?? step.id) || from?.kind !== "object") return undefined;
  return new Map(from.entries.map(({ key, value }) => [key.text, pathInRun(value)]));
}

/** The program's path, if the cleanup is no more than `on_failure_script` is. */
export function scriptOf({ on, step }: Cleanup): string | undefined {
  if (on !== "failure" || step.kind !== "shell") return undefined;
  const [text, ...others] = partsOfCommand(step.command);
  if (typeof text !== "string" || others.length > 0) return undefined;
  const [, plain, quoted] = /^(?:([\w@%+=:,./-]+)|'((?:[^']|'\\'')+)')$/.exec(text.trim()) ?? [];
  return plain ?? quoted?.replaceAll("'\\''", "'");
}

/** The alternatives of a skip condition, apart from `--skip` and `--only`, which flowai applies by itself. */
export function reasonsToSkip(condition: Expression | undefined): Expression[] {
  if (!condition || (condition.kind === "run" && condition.property === "skipped")) return [];
  const isEither = condition.kind === "binary" && condition.operator === "or";
  return isEither ? [condition.left, condition.right].flatMap(reasonsToSkip) : [condition];
}

export const isFailureOf = (step: Step | undefined, condition: Expression): boolean =>
  step !== undefined && comparedText(condition, "!=", step, "status") === "success";

/** `text` in `steps.id.field == "text"`. */
function comparedText(test: Expression | undefined, operator: string, { id }: Step, field: string): string | undefined {
  if (test?.kind !== "binary" || test.operator !== operator) return undefined;
  const { left, right } = test;
  const readsField =
    left.kind === "member" && left.name.text === field && left.object.kind === "step" && left.object.id.text === id;
  return readsField && right.kind === "literal" && typeof right.value === "string" ? right.value : undefined;
}
