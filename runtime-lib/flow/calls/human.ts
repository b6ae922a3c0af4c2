import type { History } from "../../journal/history.js";
import { gate } from "../../steps/gate.js";
import type { GateSpec } from "../../workflow.js";
import type { Call } from "../call.js";
import type { HumanOptions } from "../types.js";

const CHOICES = ["yes", "no"];

export function humanCall(prompt: string, { to }: HumanOptions): Call<{ answer: string }, boolean> {
  return {
    action: { ...gate<{ answer: string }>({ prompt, choices: CHOICES }), inputs: { prompt, choices: CHOICES, to } },
    value: ({ answer }) => answer === "yes",
  };
}

/** Which numbers a flow's questions get is known only when it asks them. */
export const HUMAN_GATES: GateSpec = {
  path: "human-N",
  choices: CHOICES,
  matches: (path) => /^human-[1-9]\d*$/.test(path),
  isOutOfReach(path: string, { steps, waiting, end }: History, answered: string[]) {
    if (steps.has(path)) return false;
    const number = path.slice("human".length);
    const isTaken = ["run", "llm", "agent", "dispatch", "complete"].some((verb) => steps.has(verb + number));
    const staysWaiting = waiting.length > 0 && !waiting.some((question) => answered.includes(question.path));
    return isTaken || staysWaiting || end?.status === "success";
  },
};
