// Makes a draft of each node.
import type { Step, StepOf } from "../../../ir/workflow.js";
import { fixedValue } from "../../shared/fixed-values.js";
import { loseField, loseOtherFields, type StepField } from "../../shared/losses.js";
import { unlessEmpty } from "../../shared/unless-empty.js";
import type { Conversion } from "../../writer.js";
import { LONGEST_SECONDS } from "../keys.js";
import { FALLBACK_ITERATIONS } from "../loop.js";
import { writeAgent } from "./agent.js";
import type { Draft } from "./draft.js";
import type { Node } from "./order.js";
import { NO_SUCH_SETTING } from "./plan.js";
import { writeRules } from "./rules.js";
import type { Scope } from "./scope.js";
import { Texts } from "./texts.js";
import { pathInRun } from "./values.js";

const COMMON: StepField[] = ["label", "folder", "before", "after", "verify", "allowFailure", "skipIf", "needs"];

export function draftNode(scope: Scope, node: Node): Draft {
  const { conversion } = scope;
  const { step } = node;
  const texts = new Texts(scope, node);
  const draft = draftAction(node, texts, conversion);
  // It is what flowai does with a node that was interrupted.
  const recovery: StepField[] = step.recovery === "retry" ? ["recovery"] : [];
  loseOtherFields(conversion.lose, step, [...COMMON, ...draft.written, ...recovery], NO_SUCH_SETTING);
  // flowai has no way to lift the limit, so its longest stands for none.
  const timeout = Math.min((step.timeoutMs ?? Number.POSITIVE_INFINITY) / 1000, LONGEST_SECONDS);
  return {
    ...draft,
    settings: {
      timeout_seconds: draft.written.includes("timeoutMs") ? timeout : undefined,
      ...draft.settings,
      on_error: onErrorOf(node),
    },
    keys: {
      before: step.before && texts.command(step.before),
      ...draft.keys,
      validate: writeRules(step, texts, conversion),
      after: step.after && texts.command(step.after),
      env: texts.env.size > 0 ? texts.env : undefined,
    },
  };
}

function onErrorOf({ step, runOn }: Node): string | undefined {
  if (runOn) return undefined;
  return step.allowFailure ? "continue" : "fail";
}

function draftAction(node: Node, texts: Texts, conversion: Conversion): Draft {
  const { step } = node;
  if (step.kind === "agent") return writeAgent(step, texts, conversion);
  if (step.kind === "gate") return draftHuman(node, step, texts, conversion);
  if (step.kind === "loop") return draftLoop(node, step, conversion);
  return { keys: { type: "merge" }, written: ["tool", "args", "timeoutMs"] };
}

function draftHuman({ folder }: Node, step: StepOf<"gate">, texts: Texts, { lose, workflow }: Conversion): Draft {
  const choices = step.choices ? fixedValue(step.choices, workflow.constants) : [];
  const isList = Array.isArray(choices) && choices.every((choice) => typeof choice !== "object" && `${choice}`.trim());
  if (!isList) loseField(lose, step, "choices", "In flowai, the options are fixed texts.");
  if (step.saveTo && pathInRun(step.saveTo) !== `${folder}/response.txt`)
    loseField(lose, step, "saveTo", "flowai keeps the answer in the node's `response.txt`.");
  const abortOn = step.rejectOn?.filter((answer) => answer.trim()) ?? [];
  if (step.rejectOn?.includes("")) loseField(lose, step, "rejectOn", "In flowai, an empty answer cannot abort.");
  return {
    written: ["prompt", "choices", "numbered", "saveTo", "rejectOn", "required"],
    keys: {
      type: "human",
      question: texts.text(step.prompt),
      options: isList ? unlessEmpty(choices.map(String)) : undefined,
      abort_on: unlessEmpty(abortOn),
    },
  };
}

function draftLoop({ exit, body }: Node, step: StepOf<"loop">, { lose, workflow }: Conversion): Draft {
  const max = fixedValue(step.max, workflow.constants);
  if (typeof max !== "number") loseField(lose, step, "max", "`max_iterations` is a fixed number.");
  if (exit) loseOtherFields(lose, exit.reader, ["tool", "args", "label"], "In flowai, the loop reads its condition.");
  const isJudge = (member: { step: Step }) => member.step === exit?.judge;
  return {
    written: ["steps", "max", "until"],
    keys: {
      type: "loop",
      condition_node: body.find(isJudge)?.name,
      condition_field: exit?.field,
      exit_value: exit?.value,
      max_iterations: typeof max === "number" ? max : FALLBACK_ITERATIONS,
    },
  };
}
