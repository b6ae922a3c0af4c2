import { agentOf } from "../../builtins/agent-steps.js";
import { keysOf } from "../../builtins/keys.js";
import { priceOf } from "../../builtins/prices.js";
import { TOOLS } from "../../builtins/tools.js";
import type { Analyses } from "../../check/analysis.js";
import { answerType } from "../../check/results.js";
import { outlineOf } from "../../graph/outline.js";
import { someTerm } from "../../ir/expressions.js";
import { formatExpression } from "../../ir/format-expression.js";
import { membersOf } from "../../ir/types.js";
import { allSteps, prefixWithin, stepsWithin, topLevelSteps, withCallees, withDescendants } from "../../ir/walk.js";
import type { Step, StepOf, Workflow } from "../../ir/workflow.js";
import { packageVersion } from "../../package-root.js";
import { inputSpecs } from "../input-specs.js";
import { planOf } from "../plan.js";
import { isUnpriced } from "./agents.js";
import { array, literal, longText, object, optionalLiteral } from "./code.js";
import type { ProgramModule } from "./module.js";
import { revisionOf } from "./revision.js";

export function emitSignature(module: ProgramModule, { name, inputs }: Workflow): Record<string, string | undefined> {
  return {
    name: literal(name),
    validateInputs: inputs.json.properties && module.validator(`${name} inputs`, inputs.json, { fillsDefaults: true }),
  };
}

export function emitMeta(module: ProgramModule, workflow: Workflow, analyses: Analyses): string {
  const workflows = withCallees(workflow);
  const steps = workflows.flatMap(allSteps);
  const located = stepsByPath(workflow);
  const distinct = (names: string[]) => (names.length > 0 ? literal([...new Set(names)].sort()) : undefined);
  const list = (items: string[]) => (items.length > 0 ? array(items) : undefined);

  const unpriced = located.flatMap(({ step, hasDollarLimit }) =>
    unpricedNames(step).map((name) => ({ name, hasDollarLimit })),
  );
  const clis = steps.flatMap((step) => fixedCli(step) ?? []);
  const skippable = allSteps(workflow).filter(
    ({ skipIf }) => skipIf && someTerm(skipIf, (term) => term.kind === "run" && term.property === "skipped"),
  );
  // These run again in any case.
  const repeating = new Set(
    withDescendants([
      ...workflows.flatMap(({ cleanups }) => cleanups.map(({ step }) => step)),
      ...steps.filter(({ rerun }) => rerun),
    ]),
  );
  const unrepeatable = located.filter(
    ({ step, guarded }) =>
      !repeating.has(step) &&
      (["shell", "llm", "agent"].includes(step.kind) ? guarded : step.cache === false && step.kind === "tool"),
  );
  return object({
    ...emitSignature(module, workflow),
    description: optionalLiteral(workflow.description),
    inputs: literal(inputSpecs(workflow)),
    gates: list(located.flatMap(({ step, path }) => (step.kind === "gate" ? emitGate(module, step, path) : []))),
    unrepeatable: list(unrepeatable.map(({ step, path }) => literal({ path, revision: revisionOf(step) }))),
    keys: list(keysOf(workflow).map((key) => literal(key))),
    secrets: distinct(workflows.flatMap(({ secrets }) => secrets)),
    programs: distinct([
      ...clis.map(({ name }) => name),
      ...steps.flatMap((step) => (step.kind === "tool" && TOOLS.get(step.tool.text)?.program) || []),
      ...[...analyses.values()].flatMap(({ scripts }) => [...scripts.values()].flatMap(({ programs }) => programs)),
    ]),
    budget: optionalLiteral(workflow.budget),
    unpricedModels: list([...new Set(unpriced.map((model) => literal(model)))]),
    hasTransforms: steps.some(({ kind }) => kind === "transform") ? "true" : undefined,
    variables: workflows.some(({ variables }) => variables)
      ? literal(Object.assign({}, ...workflows.map(({ variables }) => variables)))
      : undefined,
    skippable: list(skippable.map(({ id }) => literal(id))),
    promptIsInput: optionalLiteral(workflow.promptIsInput),
    plan: longText(planOf(workflow)),
    outline: literal(JSON.stringify(outlineOf(workflow))),
    compiler: literal(packageVersion()),
  });
}

interface Surroundings {
  /** It, or a step around it, has `cache=false`. */
  guarded: boolean;
  hasDollarLimit: boolean;
}

export const stepsByPath = (workflow: Workflow) =>
  locate(topLevelSteps(workflow), "", { guarded: false, hasDollarLimit: false });

/** Every step that the run can come to, with its path. `[]` stands for any item or round. */
function locate(steps: Step[], prefix: string, around: Surroundings): (Surroundings & { step: Step; path: string })[] {
  return steps.flatMap((step) => {
    const path = prefix + step.id + (step.fanOut ? "[]" : "");
    const budgets = [step.budget, step.kind === "call" ? step.workflow.budget : undefined];
    const here = {
      guarded: around.guarded || step.cache === false,
      hasDollarLimit: around.hasDollarLimit || budgets.some((budget) => budget?.maxUsd !== undefined),
    };
    const innerPrefix = prefixWithin(step.kind, prefix, step.kind === "loop" ? `${path}[]` : path);
    return [{ ...here, step, path }, ...locate(stepsWithin(step), innerPrefix, here)];
  });
}

function emitGate(module: ProgramModule, gate: StepOf<"gate">, path: string): string {
  const choices = gate.schema
    ? []
    : membersOf(answerType(gate)).flatMap((member) => (member.kind === "literal" ? [member.value] : []));
  return object({
    path: literal(path),
    choices: choices.length > 0 ? literal(choices) : undefined,
    numbered: optionalLiteral(gate.numbered),
    validate: gate.schema && module.validator(gate.id, gate.schema.json),
  });
}

/** The agent CLI that the step runs, where that does not depend on the run. */
function fixedCli(step: Step): { cli: string; name: string } | undefined {
  const agent = agentOf(step);
  if (agent?.cli.kind !== "literal") return undefined;
  const cli = String(agent.cli.value);
  return { cli, name: agent.program ?? (cli === "cursor" ? "cursor-agent" : cli) };
}

/** What the step spends money on, if wfc cannot tell how much. */
function unpricedNames(step: Step): string[] {
  const [agent, fixed] = [agentOf(step), fixedCli(step)];
  if (agent) return fixed && isUnpriced(agent, fixed.cli) ? [`the model that ${fixed.name} uses`] : [];
  const model = step.kind === "llm" && !priceOf(step.model) ? step.model.model : undefined;
  return model ? [model.kind === "literal" ? String(model.value) : formatExpression(model)] : [];
}
