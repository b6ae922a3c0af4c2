// Which of an agent step's settings, and of the steps after it, a turn has anyway.
import type { Step, StepOf, Workflow } from "../../../ir/workflow.js";
import { fixedText, saysTheSame } from "../../shared/fixed-values.js";
import { loseField, loseOtherFields, nameOfCheck, type StepField } from "../../shared/losses.js";
import type { Conversion } from "../../writer.js";
import { agentStep, gitSteps, INPUTS } from "../lower.js";
import { SHARED_TEXTS } from "../prompt.js";
import type { Turn } from "../read.js";

export const NO_SUCH_SETTING = "Runner JSON has no such setting.";

const DEFAULT_CLI = INPUTS.properties?.agent_cli?.default;
/** Turns run one at a time, and each is shown the summaries of those before. */
const ALWAYS_WRITTEN: StepField[] = ["prompt", "systemPrompt", "input", "label", "needs", "summaries", "exclusive"];
const CHOSEN_BY_USER = "In runner JSON, whoever starts the script chooses it, with `--agent-cli` and `--model`.";
const FIXED_FIELDS = {
  cli: CHOSEN_BY_USER,
  model: CHOSEN_BY_USER,
  permissionMode: "In runner JSON, every agent may edit files, and no more.",
  restarts: "In runner JSON, every step gets three tries.",
  before: NO_SUCH_SETTING,
};
const FIXED_NAMES = Object.keys(FIXED_FIELDS) as (keyof typeof FIXED_FIELDS)[];

function turnOf({ id, span }: Step): Turn {
  return { id: { text: id, span }, prompt: { text: "", span }, mayCommit: true };
}

export function loseSettings(step: StepOf<"agent">, { workflow: { constants }, lose }: Conversion): void {
  const usual = agentStep(turnOf(step)) as StepOf<"agent">;
  const isUsual = (given: unknown, expected: unknown) => saysTheSame(given, expected, constants, SHARED_TEXTS);
  for (const field of FIXED_NAMES) {
    // An absent permission mode allows less than a turn's does.
    const isAbsent = step[field] === undefined && (field !== "permissionMode" || step.allowedTools);
    const isDefault = field === "cli" && fixedText(step.cli, constants) === DEFAULT_CLI;
    if (!isAbsent && !isDefault && !isUsual(step[field], usual[field]))
      loseField(lose, step, field, FIXED_FIELDS[field]);
  }
  for (const check of step.verify ?? []) {
    if (!isUsual(check, usual.verify?.[0])) lose(check.span, nameOfCheck(step, check), "Runner JSON has no checks.");
  }
  const written: StepField[] = [...ALWAYS_WRITTEN, ...FIXED_NAMES, "verify"];
  if (step.recovery === "retry") written.push("recovery");
  loseOtherFields(lose, step, written, NO_SUCH_SETTING);
}

/** Whether `following` are the commit and the push that `--commit` and `--push` ask for. */
export function isCommittedBy(step: Step, following: Step[], { name, checkpoint, constants }: Workflow): boolean {
  if (following[0]?.kind !== "tool") return false;
  const nameless = (steps: Step[]) => steps.map((each) => ({ ...each, id: undefined }));
  return saysTheSame(
    nameless(following),
    nameless(gitSteps(turnOf(step), checkpoint?.name ?? name, String)),
    constants,
  );
}
