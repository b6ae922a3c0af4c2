import { type StatementStructures, StructureKind, VariableDeclarationKind } from "ts-morph";
import type { ValidatorSource } from "../../check/ajv.js";
import type { Analyses } from "../../check/analysis.js";
import { typeOfSchema } from "../../ir/type-of-schema.js";
import { ANY, identityOf, type Type } from "../../ir/types.js";
import { withCallees } from "../../ir/walk.js";
import type { Workflow } from "../../ir/workflow.js";
import { withoutWastedOptimising } from "../../support/optimiser.js";
import type { Hosting } from "../target.js";
import { arrow, call, object, optionalLiteral } from "./code.js";
import { emitFacilities } from "./facilities.js";
import { emitMeta, emitSignature } from "./meta.js";
import { type Constant, ProgramModule } from "./module.js";
import { BANNER, INTEGRATIONS_MODULE, RUNTIME_MODULE } from "./preamble.js";
import { print, type Statement, type Verbatim } from "./print.js";
import { createEmitter, emitBody } from "./workflow.js";

export interface Program {
  typescript: string;
  validators: ValidatorSource[];
  /** The values that it imports from the runtime, and from its integrations. */
  imports: string[];
  integrations: string[];
  /** What a caller passes and gets back. */
  publicTypes: { inputs: Type; outputs: Type };
}

interface ProgramOptions {
  isForPeople?: boolean;
  hosting?: Hosting;
  /** For a program that is not bundled: the way to its runtime module. */
  runtimeSpecifier?: string;
  /** Its texts may hold references, so it leaves looking into one to the runtime. */
  hasReferences?: boolean;
}

/** Writes the TypeScript program. It imports its validators from `validatorsModule`. */
export async function writeProgram(
  root: Workflow,
  analyses: Analyses,
  validatorsModule: string,
  { isForPeople = false, hosting, runtimeSpecifier, hasReferences }: ProgramOptions = {},
): Promise<Program> {
  const module = new ProgramModule(isForPeople, hosting, runtimeSpecifier, hasReferences);
  const outputsOf = (workflow: Workflow) => analyses.get(workflow)?.outputs ?? ANY;
  const publicTypes = { inputs: typeOfSchema(root.inputs.json), outputs: outputsOf(root) };
  module.namedType("Inputs", root.inputs.type);
  module.namedType("Outputs", publicTypes.outputs);
  // A caller may leave out the inputs that have defaults.
  const hasDefaults = identityOf(publicTypes.inputs) !== identityOf(root.inputs.type);
  const argumentsType = hasDefaults ? module.namedType("Arguments", publicTypes.inputs) : "Inputs";

  const callees = new Map<Workflow, string>();
  const workflows = withCallees(root).map((workflow): Constant => {
    const analysis = analyses.get(workflow);
    if (!analysis) throw new Error(`${workflow.name} was not checked.`);
    const emitter = createEmitter(module, workflow, analysis, callees);
    const body = withoutWastedOptimising(workflow.span.source, () => emitBody(emitter));
    if (workflow === root) {
      const meta = module.constant("meta", emitMeta(module, root, analyses), module.useType("Meta"));
      return {
        name: module.names.value("main"),
        code: call(`${module.use("workflow")}<Inputs, Outputs>`, meta, body, emitFacilities(emitter)),
      };
    }
    const types = [
      module.type(`${workflow.name} inputs`, workflow.inputs.type),
      module.type(`${workflow.name} outputs`, outputsOf(workflow)),
    ];
    const name = module.names.value(`${workflow.name} workflow`);
    callees.set(workflow, name);
    const signature = object({ ...emitSignature(module, workflow), budget: optionalLiteral(workflow.budget) });
    return { name, code: call(`${module.use("subWorkflow")}<${types.join(", ")}>`, signature, body) };
  });

  const main = workflows.at(-1)?.name ?? "";
  const ending: Statement[] = [
    { kind: StructureKind.ExportAssignment, isExportEquals: false, expression: main, leadingTrivia: "\n" },
    {
      kind: StructureKind.Function,
      isExported: true,
      name: "run",
      parameters: [
        { name: "inputs", type: argumentsType, hasQuestionToken: true },
        { name: "options", type: "RunOptions", hasQuestionToken: true },
      ],
      returnType: "Promise<RunResult<Outputs>>",
      statements: `return ${call(module.use("execute"), main, "inputs", "options")};`,
    },
    `\n${call(module.use("startIfMain"), main, "import.meta.url")};`,
    ...(hosting ? [`export const controls = ${call(module.use("controlsOf"), arrow("", main))};`] : []),
  ];
  // The bundler would only drop the types again.
  const types = isForPeople ? await (await import("./interfaces.js")).declareTypes(module.types) : "";
  const typescript = print((verbatim) => [
    BANNER,
    ...importsOf(module, types, validatorsModule),
    `\n${verbatim(types)}`,
    ...[...module.constants.values(), ...workflows].map((constant) => declaration(constant, verbatim)),
    ...ending,
  ]);
  const imports = [...module.imports].flatMap(([name, { isType }]) => (isType ? [] : name));
  return {
    typescript,
    validators: [...module.validators.values()],
    imports,
    integrations: [...module.integrations.keys()],
    publicTypes,
  };
}

function importsOf(
  { imports, integrations, validators }: ProgramModule,
  types: string,
  validatorsModule: string,
): StatementStructures[] {
  const fixed = ["RunOptions", "RunResult", ...(types.includes("Untyped") ? ["Untyped"] : [])].map((name) => ({
    name,
    isTypeOnly: true,
  }));
  const used = [...imports].map(([name, { local, isType }]) => ({
    name,
    alias: local === name ? undefined : local,
    isTypeOnly: isType,
  }));
  const namedImports = [...used, ...fixed].sort((a, b) => (a.name.toLowerCase() < b.name.toLowerCase() ? -1 : 1));
  return [
    { kind: StructureKind.ImportDeclaration, moduleSpecifier: RUNTIME_MODULE, namedImports },
    ...(integrations.size > 0
      ? [
          {
            kind: StructureKind.ImportDeclaration as const,
            moduleSpecifier: INTEGRATIONS_MODULE,
            namedImports: [...integrations]
              .sort()
              .map(([name, local]) => (name === local ? name : { name, alias: local })),
          },
        ]
      : []),
    ...(validators.size > 0
      ? [
          {
            kind: StructureKind.ImportDeclaration as const,
            moduleSpecifier: validatorsModule,
            namespaceImport: "validators",
          },
        ]
      : []),
  ];
}

function declaration({ name, type, code }: Constant, verbatim: Verbatim): StatementStructures {
  return {
    kind: StructureKind.VariableStatement,
    declarationKind: VariableDeclarationKind.Const,
    declarations: [{ name, type, initializer: verbatim(code) }],
    leadingTrivia: "\n",
  };
}
