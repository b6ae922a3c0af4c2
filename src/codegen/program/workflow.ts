import type { Analysis } from "../../check/analysis.js";
import { itemOf } from "../../ir/members.js";
import { ANY, typeOfValue } from "../../ir/types.js";
import type { Step, Workflow } from "../../ir/workflow.js";
import { array, block, call, literal, object } from "./code.js";
import type { Emitter } from "./emitter.js";
import { hasNull } from "./expressions/facts.js";
import { emitAs } from "./expressions/values.js";
import { declarations, emitSequence } from "./groups.js";
import type { ProgramModule } from "./module.js";
import { emitStepFunction } from "./steps.js";
import { Variables } from "./variables.js";

export function createEmitter(
  module: ProgramModule,
  workflow: Workflow,
  analysis: Analysis,
  callees: Emitter["callees"],
): Emitter {
  const types = new Map<Step, string>();
  let constants: string | undefined;
  const emitter: Emitter = {
    module,
    workflow,
    analysis,
    callees,
    variables: new Variables(workflow, analysis, module.names),
    reader: "$output",
    typeOf(step) {
      const own = emitter.ownTypeOf(step);
      if (!step.fanOut) return own;
      const items = itemOf(analysis.steps.get(step)?.result ?? ANY) ?? ANY;
      return hasNull(items) ? `(${own} | null)[]` : `${own}[]`;
    },
    ownTypeOf(step) {
      const name = types.get(step) ?? module.type(step.id, analysis.steps.get(step)?.ownResult ?? ANY);
      types.set(step, name);
      return name;
    },
    constants() {
      constants ??= module.constant(
        "constants",
        literal(workflow.constants),
        module.type("constants", typeOfValue(workflow.constants)),
      );
      return constants;
    },
  };
  return emitter;
}

/** A workflow's function: `async (run, inputs) => { … }`. */
export function emitBody(emitter: Emitter): string {
  const { module, workflow, analysis } = emitter;
  const { output, outputs, cleanups } = workflow;
  const main = emitSequence(emitter, undefined, () => {
    const given = output ? emitAs(emitter, output, { type: analysis.outputs }) : "{}";
    return [
      `\nreturn ${call("run.outputs", given, outputs && module.validator(`${workflow.name} outputs`, outputs.json))};`,
    ];
  });
  const endings = cleanups.map(({ on, step }) =>
    object({ id: literal(step.id), on: literal(on), start: emitStepFunction(emitter, step) }),
  );
  const body =
    cleanups.length > 0
      ? [`return ${call(module.use("withCleanup"), "run", `async () => ${block(main)}`, array(endings))};`]
      : main;
  return module.body("run, inputs", block(declarations(emitter, undefined).concat(body)));
}
