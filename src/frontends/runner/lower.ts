// A definition as a sequence of agent steps, each followed by its optional commit and push.
import { spellId } from "../../../runtime-lib/paths.js";
import { AGENTS, editingMode } from "../../builtins/agents.js";
import type { Expression } from "../../ir/expressions.js";
import type { JsonSchema } from "../../ir/schema.js";
import { literal, not, partOf, record, variable } from "../../ir/terms.js";
import { typeOfSchema } from "../../ir/type-of-schema.js";
import type { Step, Workflow } from "../../ir/workflow.js";
import { CHECKPOINT, DATA_FOLDERS, isNotBlocked, promptOf, SHARED_TEXTS } from "./prompt.js";
import type { Definition, Turn } from "./read.js";

/** A turn that throws gets three tries. */
const RESTARTS = { times: 2, delayMs: 250 };

/** The file names no CLI or model, and does not say whether git may be used, so the script's user does. */
export const INPUTS: JsonSchema = {
  type: "object",
  properties: {
    agent_cli: {
      type: "string",
      enum: [...AGENTS.keys()].filter((name) => name !== "wrapper"),
      default: "claude",
      description: "The coding agent that does the steps.",
    },
    model: { type: "string", description: "Its model, if not its default one." },
    commit: { type: "boolean", default: false, description: "Commit what each step changed, and the checkpoint." },
    push: { type: "boolean", default: false, description: "Commit and push after each step." },
  },
  required: [],
};

export function lower({ name, description, span, turns }: Definition): Workflow {
  const taken = new Set(turns.map(({ id }) => id.text));
  const freeId = (wanted: string): string => {
    if (taken.has(wanted)) return freeId(`${wanted}'`);
    taken.add(wanted);
    return wanted;
  };
  const summaries = turns.map(({ id }) => ({ key: id, value: partOf({ kind: "step", id, span: id.span }, "summary") }));
  return {
    name,
    description,
    span,
    inputs: { json: INPUTS, type: typeOfSchema(INPUTS, { filled: true }), span },
    constants: SHARED_TEXTS,
    secrets: [],
    checkpoint: { file: CHECKPOINT, name },
    steps: turns.flatMap((turn) => [agentStep(turn), ...(turn.mayCommit ? gitSteps(turn, name, freeId) : [])]),
    cleanups: [],
    output: { kind: "object", entries: summaries, span },
  };
}

export function agentStep(turn: Turn): Step {
  const { text: id, span } = turn.id;
  const mode = editingMode(undefined);
  const makeFolders = `mkdir -p ${DATA_FOLDERS.join(" ")}`;
  return {
    kind: "agent",
    id,
    span,
    label: turn.label,
    cli: variable("inputs", "agent_cli", span),
    model: variable("inputs", "model", span),
    prompt: promptOf(turn),
    permissionMode: mode && { value: mode, span },
    summaries: true,
    restarts: RESTARTS,
    // On every step, since a fresh clone has no empty folders and may resume at any of them.
    before: { text: { value: makeFolders, span, origin: [] }, placeholders: [] },
    verify: [{ kind: "condition", label: "blocked", condition: isNotBlocked(span), span }],
  };
}

export function gitSteps(
  { id: { text: id, span } }: Turn,
  workflow: string,
  freeId: (wanted: string) => string,
): Step[] {
  const commits: Expression = {
    kind: "binary",
    operator: "or",
    left: variable("inputs", "commit", span),
    right: variable("inputs", "push", span),
    span,
  };
  const commit: Step = {
    kind: "tool",
    id: freeId(`commit:${spellId(id)}`),
    span,
    tool: { text: "git.commit_step", span },
    args: record(
      Object.entries<Expression>({
        step: literal(id, span),
        message: literal(`workflow: ${workflow}: completed step "${id}"`, span),
        also: { kind: "array", items: [literal(CHECKPOINT, span)], span },
      }),
      span,
    ),
    skipIf: not(commits),
  };
  const push: Step = {
    kind: "tool",
    id: freeId(`push:${spellId(id)}`),
    span,
    tool: { text: "git.push_current_branch", span },
    args: record([], span),
    skipIf: not(variable("inputs", "push", span)),
    // Pushing twice does no harm, so an interrupted push need not wait for a person.
    recovery: "retry",
  };
  return [commit, push];
}
