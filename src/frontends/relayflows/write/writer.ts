// The IR as a Relayflows spec: one list of steps, ordered by `dependsOn`.
import { isPlainPath, spellId } from "../../../../runtime-lib/paths.js";
import { spanOfField } from "../../../ir/schema.js";
import type { Step, Workflow } from "../../../ir/workflow.js";
import { graphOf } from "../../shared/dependencies.js";
import { saysTheSame } from "../../shared/fixed-values.js";
import { annotateJson, jsonText } from "../../shared/json-output.js";
import { loseOtherFields, loseOtherSettings } from "../../shared/losses.js";
import { annotateYaml, Paragraph, yamlText } from "../../shared/yaml-output.js";
import type { Conversion, Writer } from "../../writer.js";
import { CONFIG_FILE } from "../config.js";
import { VERSION } from "../keys.js";
import { wholeOutput } from "../output.js";
import { resultOfStep } from "./bindings.js";
import { writeBudget } from "./budget.js";
import { type Keys, NO_SUCH_SETTING, type Written } from "./draft.js";
import { fits, writeStep } from "./step.js";

/** A flow needs a step, even if all were lost. */
const IDLE_STEP = { id: "nothing", type: "deterministic", command: "true" };

export const writer: Writer = {
  usualPath: "workflow.flow.yaml",
  extension: /\.(ya?ml|json)$/i,
  settingsFile: CONFIG_FILE,
  annotate: (text, notes) => (text.startsWith("{") ? annotateJson : annotateYaml)(text, notes),

  write(conversion) {
    const { workflow, comments, out, lose } = conversion;
    const { needs, groups } = graphOf(workflow.steps, (step) => fits(step, conversion));
    const nameOf = namesOf(workflow, [...needs.keys()]);
    const earlier = new Map<string, Written>();
    for (const [step, before] of needs) earlier.set(step.id, writeStep(step, before, nameOf, { conversion, earlier }));
    for (const group of groups) loseOtherFields(lose, group, ["steps", "needs", "label"], NO_SUCH_SETTING);
    if (workflow.steps.length === 0) lose(workflow.span, "A workflow without steps", "Relayflows needs at least one.");
    loseWorkflowSettings(conversion, new Map(Array.from(earlier, ([id, written]) => [written.name, { id, written }])));

    const list = Array.from(earlier.values(), ({ keys }) => keys);
    const head = {
      version: VERSION,
      name: workflow.name,
      description: workflow.description,
      cli: hoistCli(list),
      budget: writeBudget(conversion),
    };
    if (/\.json$/i.test(out)) return jsonText({ ...head, steps: list.length > 0 ? list : [IDLE_STEP] });

    const commentsOn = (step: Step) => ({
      above: [...(comments.above.get(step) ?? []), ...(step.label?.split(/[\r\n]+/).map((line) => ` ${line}`) ?? [])],
      inside: comments.inside.get(step),
    });
    const steps = Array.from(needs.keys(), (step, index) => new Paragraph(list[index], commentsOn(step)));
    const aboutGroups = groups.map(commentsOn).flatMap(({ above, inside = [] }) => [...above, ...inside]);
    const body = new Paragraph(steps.length > 0 ? steps : [IDLE_STEP], { above: aboutGroups });
    return yamlText({ ...head, steps: body }, comments.general);
  },
};

/** The reader spells some ids another way, and then only the outputs have them as their author wrote them. */
function namesOf({ output }: Workflow, steps: Step[]): (step: Step) => string {
  const keys = new Set(output?.entries.map(({ key }) => key.text));
  const ids = new Set(steps.map(({ id }) => id));
  const respelt = [...keys].filter((key) => !ids.has(key) && !isPlainPath(key, keys));
  const names = new Map(respelt.map((key) => [spellId(key), key]));
  return ({ id }) => names.get(id) ?? id;
}

/** Takes the commonest `cli` out of the steps, to be the flow's. */
function hoistCli(steps: Keys[]): unknown {
  const uses = new Map<unknown, Keys[]>();
  for (const step of steps) if (step.cli && !uses.get(step.cli)?.push(step)) uses.set(step.cli, [step]);
  const [cli, users = []] = [...uses].sort((a, b) => b[1].length - a[1].length)[0] ?? [];
  for (const step of users) step.cli = undefined;
  return cli;
}

function loseWorkflowSettings(
  { workflow, lose }: Conversion,
  byName: ReadonlyMap<string, { id: string; written: Written }>,
): void {
  const { inputs, output } = workflow;
  for (const name of Object.keys(inputs.json.properties ?? {}))
    lose(spanOfField(inputs, [name]), `The input \`${name}\``, "A Relayflows spec takes no inputs.");
  for (const { key, value } of output?.entries ?? []) {
    const { id, written } = byName.get(key.text) ?? {};
    const given = id !== undefined && written?.output && wholeOutput(written.output, resultOfStep(id, key.span));
    if (!given || !saysTheSame(value, given))
      lose(key.span, `The output \`${key.text}\``, "Relayflows outputs each step's whole result, under the step's id.");
  }
  loseOtherSettings(lose, workflow, ["description", "inputs", "output", "constants", "budget"], NO_SUCH_SETTING);
}
