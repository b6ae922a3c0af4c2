// The IR as runner JSON: its agent steps in a row, without all that the reader adds to them.
import { startOrder } from "../../../ir/routes.js";
import { spanOfField } from "../../../ir/schema.js";
import { partOf } from "../../../ir/terms.js";
import type { Step } from "../../../ir/workflow.js";
import { saysTheSame } from "../../shared/fixed-values.js";
import { annotateJson, jsonText } from "../../shared/json-output.js";
import { loseOtherFields, loseOtherSettings, nameOfStep, type WorkflowField } from "../../shared/losses.js";
import type { Conversion, Writer } from "../../writer.js";
import { INPUTS } from "../lower.js";
import { CHECKPOINT } from "../prompt.js";
import { promptReader } from "./prompt.js";
import { isCommittedBy, loseSettings, NO_SUCH_SETTING } from "./turn.js";

interface WrittenStep {
  id: string;
  name?: string;
  skill?: string;
  prompt: string;
  no_commit?: true;
}

/** A file needs a step, even if all were lost. */
const IDLE_STEP: WrittenStep = { id: "nothing", prompt: "Do nothing." };

export const writer: Writer = {
  usualPath: "workflows/workflow.json",
  extension: /(?<!\.flow)\.json$/i,
  annotate: annotateJson,

  write(conversion) {
    const { name, description, span, steps: given } = conversion.workflow;
    const steps = writeSteps(conversion);
    if (given.length === 0) conversion.lose(span, "A workflow without steps", "Runner JSON needs at least one.");
    loseWorkflowSettings(conversion, new Set(steps.map(({ id }) => id)));
    return jsonText({
      // A run goes by the file's name. This one is for listings, where it would stand in for a missing description.
      name: description ? name : undefined,
      description: description && description !== name ? description : undefined,
      steps: steps.length > 0 ? steps : [IDLE_STEP],
    });
  },
};

function writeSteps(conversion: Conversion): WrittenStep[] {
  const { workflow, lose } = conversion;
  const readPrompt = promptReader(conversion);
  const row = inRow(workflow.steps, conversion);
  const written: WrittenStep[] = [];
  let resumeAt = 0;
  for (const [index, step] of row.entries()) {
    if (index < resumeAt) continue;
    if (step.kind !== "agent" || step.fanOut) {
      const why = step.kind === "agent" ? "has no fan-out" : "has only agent steps";
      lose(step.span, nameOfStep(step), `Runner JSON ${why}.`);
      continue;
    }
    const { skill, prompt, mayCommit } = readPrompt(step);
    const commits = mayCommit !== false && isCommittedBy(step, row.slice(index + 1, index + 3), workflow);
    if (commits) resumeAt = index + 3;
    loseSettings(step, conversion);
    const no_commit = mayCommit !== undefined && !commits ? true : undefined;
    if (prompt.trim() === "") lose(step.span, nameOfStep(step), "Runner JSON needs a prompt with something in it.");
    else written.push({ id: step.id, name: step.label, skill, prompt, no_commit });
  }
  return written;
}

/** Steps that may run side by side may as well run one after another. */
function inRow(steps: Step[], conversion: Conversion): Step[] {
  return steps.flatMap((step) => {
    if ((step.kind !== "parallel" && step.kind !== "sequence") || step.fanOut) return step;
    loseOtherFields(conversion.lose, step, ["steps", "needs", "concurrency", "label"], NO_SUCH_SETTING);
    return inRow(step.kind === "parallel" ? startOrder(step.steps) : step.steps, conversion);
  });
}

function loseWorkflowSettings({ workflow, lose }: Conversion, ids: ReadonlySet<string>): void {
  const { inputs, output, checkpoint } = workflow;
  for (const [name, schema] of Object.entries(inputs.json.properties ?? {})) {
    const own = INPUTS.properties?.[name];
    if (!own || !saysTheSame({ ...schema, description: "" }, { ...own, description: "" }))
      lose(spanOfField(inputs, [name]), `The input \`${name}\``, "Runner JSON declares no inputs.");
  }
  for (const { key, value } of output?.entries ?? []) {
    const summary = partOf({ kind: "step", id: key, span: key.span }, "summary");
    if (!ids.has(key.text) || !saysTheSame(value, summary))
      lose(key.span, `The output \`${key.text}\``, "Runner JSON outputs each step's summary, under the step's id.");
  }
  const written: WorkflowField[] = ["description", "inputs", "output", "constants"];
  if (checkpoint?.file === CHECKPOINT) written.push("checkpoint");
  loseOtherSettings(lose, workflow, written, NO_SUCH_SETTING);
}
