// What a script knows before its first step: its inputs, its gates, and what it needs of the machine.
import type { InputSpec } from "../../../runtime-lib/workflow.js";
import { PROVIDERS } from "../../builtins/providers.js";
import { TOOLS } from "../../builtins/tools.js";
import type { Analyses } from "../../check/analysis.js";
import { findMismatch } from "../../check/compare.js";
import { fieldOf } from "../../check/members.js";
import { answerType } from "../../check/results.js";
import { formatExpression } from "../../ir/format-expression.js";
import { formatType } from "../../ir/format-type.js";
import { ANY, membersOf, STRING, type Type } from "../../ir/types.js";
import { allSteps, topLevelSteps, withCallees } from "../../ir/walk.js";
import type { Step, StepOf, Workflow } from "../../ir/workflow.js";
import { priceOf } from "../prices.js";
import { array, literal, object, optionalLiteral } from "./code.js";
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
  const located = locate(topLevelSteps(workflow), "", { guarded: false, hasDollarLimit: false });
  const distinct = (names: string[]) => (names.length > 0 ? literal([...new Set(names)].sort()) : undefined);
  const list = (items: string[]) => (items.length > 0 ? array(items) : undefined);

  const providers = new Set(steps.flatMap((step) => (step.kind === "llm" ? step.model.provider.text : [])));
  const unpriced = located.flatMap(({ step, hasDollarLimit }) =>
    step.kind === "llm" && !priceOf(step.model) ? { name: modelName(step), hasDollarLimit } : [],
  );
  const unrepeatable = located.filter(
    ({ step, guarded }) =>
      (guarded && (step.kind === "shell" || step.kind === "llm")) || (step.cache === false && step.kind === "tool"),
  );
  return object({
    ...emitSignature(module, workflow),
    description: optionalLiteral(workflow.description),
    inputs: literal(inputSpecs(workflow)),
    gates: list(located.flatMap(({ step, path }) => (step.kind === "gate" ? emitGate(module, step, path) : []))),
    unrepeatable: list(unrepeatable.map(({ step, path }) => literal({ path, revision: revisionOf(step) }))),
    keys: list([...providers].map((provider) => literal({ provider, variable: PROVIDERS.get(provider)?.keyVariable }))),
    secrets: distinct(workflows.flatMap(({ secrets }) => secrets)),
    programs: distinct([
      ...steps.flatMap((step) => (step.kind === "tool" && TOOLS.get(step.tool.text)?.program) || []),
      ...[...analyses.values()].flatMap(({ scripts }) => [...scripts.values()].flatMap(({ programs }) => programs)),
    ]),
    budget: optionalLiteral(workflow.budget),
    unpricedModels: list([...new Set(unpriced.map((model) => literal(model)))]),
    hasTransforms: steps.some(({ kind }) => kind === "transform") ? "true" : undefined,
  });
}

interface Surroundings {
  /** It, or a step around it, has `cache=false`. */
  guarded: boolean;
  hasDollarLimit: boolean;
}

/** Every step that the run can come to, with its path. `[]` stands for any item or round. */
function locate(steps: Step[], prefix: string, around: Surroundings): (Surroundings & { step: Step; path: string })[] {
  return steps.flatMap((step) => {
    const path = prefix + step.id + (step.fanOut ? "[]" : "");
    const budgets = [step.budget, step.kind === "call" ? step.workflow.budget : undefined];
    const here = {
      guarded: around.guarded || step.cache === false,
      hasDollarLimit: around.hasDollarLimit || budgets.some((budget) => budget?.maxUsd !== undefined),
    };
    const inner = step.kind === "call" ? topLevelSteps(step.workflow) : "steps" in step ? step.steps : [];
    const innerPrefix = step.kind === "parallel" ? prefix : `${path}${step.kind === "loop" ? "[]" : ""}/`;
    return [{ ...here, step, path }, ...locate(inner, innerPrefix, here)];
  });
}

function emitGate(module: ProgramModule, gate: StepOf<"gate">, path: string): string {
  const choices = gate.schema
    ? []
    : membersOf(answerType(gate)).flatMap((member) => (member.kind === "literal" ? [member.value] : []));
  return object({
    path: literal(path),
    choices: choices.length > 0 ? literal(choices) : undefined,
    validate: gate.schema && module.validator(gate.id, gate.schema.json),
  });
}

function modelName({ model: { model } }: StepOf<"llm">): string {
  return model?.kind === "literal" ? String(model.value) : model ? formatExpression(model) : "";
}

function inputSpecs({ inputs }: Workflow): InputSpec[] {
  return Object.entries(inputs.json.properties ?? {}).map(([name, schema]) => {
    const type = fieldOf(inputs.type, name)?.type ?? ANY;
    const required = inputs.json.required?.includes(name) ?? false;
    return {
      name,
      type: formatType(type),
      flag: flagKind(type),
      required,
      default: schema.default,
      description: schema.description,
    };
  });
}

function flagKind(type: Type): InputSpec["flag"] {
  const isText = (inner: Type) => inner.kind !== "any" && !findMismatch(inner, STRING, "assignable");
  if (type.kind === "array") return isText(type.item) ? "texts" : "list";
  return type.kind === "boolean" ? "boolean" : isText(type) ? "text" : "json";
}
