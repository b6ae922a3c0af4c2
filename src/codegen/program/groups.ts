// The code for steps that hold other steps.
import { fieldOf } from "../../ir/members.js";
import { ANY } from "../../ir/types.js";
import type { Group, StepOf } from "../../ir/workflow.js";
import { array, block, call, literal, object, objectUnlessEmpty, optionalLiteral } from "./code.js";
import type { Emitter } from "./emitter.js";
import { emitCondition, emitNegation } from "./expressions/operators.js";
import { emitText } from "./expressions/texts.js";
import { emitCount } from "./expressions/values.js";
import { emitFailingStep, emitStep, emitStepFunction } from "./steps.js";
import { structure } from "./structure.js";
import type { Variable } from "./variables.js";

export function emitGroup(emitter: Emitter, group: Group): string {
  const { module } = emitter;
  if (group.kind === "loop")
    return call(module.use("group"), literal("loop"), `async (loop) => ${block(emitLoop(emitter, group))}`);
  if (group.kind === "sequence") {
    const body = [
      "const run = loop.inside();",
      ...declarations(emitter, group),
      ...emitSequence(emitter, group, () => [`return ${itemResult(emitter, group)};`]),
    ];
    return call(module.use("group"), literal("sequence"), `async (loop) => ${block(body)}`);
  }
  const children = group.steps.map((step) =>
    object({
      id: literal(step.id),
      needs: optionalLiteral(step.needs?.map(({ text }) => text)),
      start: emitStepFunction(emitter, step),
    }),
  );
  return call(
    module.use("parallel"),
    array(children),
    objectUnlessEmpty({ concurrency: group.concurrency && emitCount(emitter, group.concurrency) }),
  );
}

function declare({ module, typeOf }: Emitter, { name, step }: Variable): string {
  return `let ${name}: ${module.useType("Outcome")}<${typeOf(step)}> = ${module.use("notRun")};`;
}

export function declarations(emitter: Emitter, owner: Group | undefined): string[] {
  return emitter.variables
    .in(owner)
    .flatMap((variable) => (variable.isHoisted && !variable.previous ? declare(emitter, variable) : []));
}

/** The steps of a loop, a sequence or the workflow. `ending` gives the statements at their end. */
export function emitSequence(emitter: Emitter, owner: Group | undefined, ending: () => string[]): string[] {
  const { variables, module } = emitter;
  const { steps } = owner ?? emitter.workflow;
  const layout = variables.layoutOf(owner);
  return structure({
    ...layout,
    statements(index) {
      const [step, route] = [steps[index], layout.routes[index]];
      if (!step) return ending();
      const alwaysFails = route?.onward === undefined && route?.otherwise === undefined;
      return ["", alwaysFails ? emitFailingStep(emitter, step) : emitStep(emitter, step)];
    },
    test(index, negated) {
      const step = steps[index] as Group["steps"][number];
      const { name, isDone } = variables.reading({ step, owner, previousRound: false });
      if (step.kind !== "branch") return `${name}.status ${negated ? "===" : "!=="} "failed"`;
      return `${negated ? "!" : ""}${name}.value${isDone ? "" : "?"}.matched`;
    },
    failure(index) {
      const { id, failMessage } = steps[index] as Group["steps"][number];
      const message = failMessage
        ? emitText({ ...emitter, reader: id }, failMessage)
        : literal(`${id} led to \`fail\`.`);
      return `throw ${call("run.failure", message)};`;
    },
    label: (index) => module.names.value(`to ${steps[index]?.id ?? "end"}`),
  });
}

function itemResult({ variables, analysis }: Emitter, group: StepOf<"sequence">): string {
  const type = analysis.steps.get(group)?.ownResult ?? ANY;
  return object(
    group.steps.flatMap((step) => {
      const field = fieldOf(type, step.id);
      if (!field) return [];
      const { name, isDone } = variables.reading({ step, owner: group, previousRound: false });
      return [[step.id, `${name}.value${isDone || field.optional ? "" : "!"}`] as const];
    }),
  );
}

function emitLoop(outer: Emitter, loop: StepOf<"loop">): string[] {
  const { module, variables } = outer;
  const emitter = { ...outer, reader: "$condition" };
  const carried = variables.in(loop).filter(({ previous }) => previous);
  const finish = (iterations: string) => `return { iterations: ${iterations} };`;
  const ending = () => [
    ...(loop.until
      ? [`if (${emitCondition({ ...emitter, assumed: "true" }, loop.until)}) ${finish("index + 1")}`]
      : []),
    "continue;",
  ];
  const steps = emitSequence(emitter, loop, ending);
  const round = [
    "const run = loop.round(index);",
    ...carried.flatMap(({ name, previous }) => [`const ${previous} = ${name};`, `${name} = ${module.use("notRun")};`]),
    ...declarations(emitter, loop),
    ...(loop.while
      ? [`if (${emitNegation({ ...emitter, assumed: "index === 0" }, loop.while)}) ${finish("index")}`]
      : []),
    `if (index >= max) ${loop.continueAtMax ? finish("index") : `throw ${call(module.use("outOfRounds"), "max")};`}`,
    ...(steps.at(-1) === "continue;" ? steps.slice(0, -1) : steps),
  ];
  return [
    `const max = ${emitCount(outer, loop.max)};`,
    ...carried.map((variable) => declare(emitter, variable)),
    `for (let index = 0; ; index++) ${block(round)}`,
  ];
}
