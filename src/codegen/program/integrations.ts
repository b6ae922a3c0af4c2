// The code for what a runtime module, an MCP server or Composio supplies.
import { keyOf } from "../../builtins/keys.js";
import { priceOf } from "../../builtins/prices.js";
import { PROVIDERS } from "../../builtins/providers.js";
import { TOOLS } from "../../builtins/tools.js";
import type { RuntimeModule } from "../../ir/extensions.js";
import { allSteps, withCallees } from "../../ir/walk.js";
import type { StepOf, Workflow } from "../../ir/workflow.js";
import { answerFormatOf } from "../answer-format.js";
import { array, arrow, call, literal, longText, object, objectUnlessEmpty, optionalLiteral } from "./code.js";
import type { Emitter } from "./emitter.js";
import { emitPrompt } from "./expressions/texts.js";
import { emitNeeded, emitOptional } from "./expressions/values.js";
import { stepsByPath } from "./meta.js";
import type { ProgramModule, RuntimeValue } from "./module.js";

/** A runtime module knows the kinds of step by their names in Markdown. */
const KINDS_FOR_MODULE: Record<string, string> = { shell: "cli", gate: "human_input", sequence: "loop" };

function emitServer(module: ProgramModule, { mcpServers }: Workflow, name: string): string {
  const settings = mcpServers?.[name] ?? {};
  const maker = module.useIntegration("url" in settings ? "httpServer" : "stdioServer");
  return module.constant(`${name} server`, call(maker, literal(name), literal(settings)));
}

const emitComposio = (module: ProgramModule, { composio }: Workflow) =>
  module.constant("composio settings", literal(composio));

export function emitBoundTool({ module, workflow }: Emitter, { text: name, binding }: StepOf<"tool">["tool"]): string {
  const { origin, isRepeatable, wants } = binding ?? {};
  const use = objectUnlessEmpty({ isRepeatable: optionalLiteral(isRepeatable), wants: optionalLiteral(wants) });
  const builtIn = TOOLS.get(name)?.runtime;
  if (builtIn) return call(module.useIntegration("replaceable"), module.use(builtIn as RuntimeValue));
  if (origin?.kind === "server")
    return call(
      module.useIntegration("mcpTool"),
      emitServer(module, workflow, origin.server),
      literal(origin.name),
      use,
    );
  if (origin?.kind === "composio")
    return call(module.useIntegration("composioTool"), emitComposio(module, workflow), literal(name), use);
  return call(module.useIntegration("moduleTool"), literal(name), use);
}

export function emitModuleModel(emitter: Emitter, step: StepOf<"llm">): string {
  const { module } = emitter;
  const { provider, model, maxTokens, temperature } = step.model;
  const llm = object({
    ...Object.fromEntries(Object.entries(step.model.settings ?? {}).map(([key, value]) => [key, literal(value)])),
    provider: literal(provider.text),
    model: model && emitNeeded(emitter, model),
    temperature: optionalLiteral(temperature),
    max_tokens: optionalLiteral(maxTokens),
  });
  const request = object({
    llm,
    prompt: emitPrompt(emitter, step.prompt),
    input: emitOptional(emitter, step.input),
    docs: step.docs ? module.constant("docs", longText(step.docs)) : undefined,
    schema: literal(provider.shorthand ?? step.schema.json),
    jsonSchema: literal(step.schema.json),
    price: optionalLiteral(priceOf(step.model)),
    format: module.constant(`${step.id} format`, literal(answerFormatOf(step)), module.useType("AnswerFormat")),
    validate: module.validator(step.id, step.schema.json),
  });
  return call(module.useIntegration("moduleModel"), request);
}

/** The fields of a `Model` that say how to reach a built-in provider. */
export const emitProvider = (module: ProgramModule, name: string) => ({
  provider: module.use(name as RuntimeValue),
  keyVariable: literal(PROVIDERS.get(name)?.keyVariable),
  providerName: literal(name),
  urlVariable: literal(`${name.toUpperCase()}_BASE_URL`),
});

/** Only the servers that a step uses are looked after, and can refuse a run. */
export function emitIntegrations({ module, workflow: root }: Emitter): string[] {
  const uses = withCallees(root).flatMap((workflow) =>
    allSteps(workflow).flatMap((step) =>
      step.kind === "tool" && step.tool.binding ? { workflow, ...step.tool.binding } : [],
    ),
  );
  const servers = uses.flatMap(({ workflow, origin }) =>
    origin.kind === "server" ? emitServer(module, workflow, origin.server) : [],
  );
  const accounts = uses.flatMap(({ workflow, origin }) =>
    origin.kind === "composio" ? emitComposio(module, workflow) : [],
  );
  return [
    ...(servers.length > 0 || root.runtime?.usesServers
      ? [call(module.useIntegration("mcpServers"), ...new Set(servers))]
      : []),
    ...[...new Set(accounts)].map((settings) => call(module.useIntegration("composio"), settings)),
  ];
}

export function emitModule(module: ProgramModule, root: Workflow, runtime: RuntimeModule): string {
  const expected = { tools: new Set<string>(), llms: new Set<string>() };
  const steps = stepsByPath(root);
  for (const { step } of steps) {
    const expect = (name: string, builtIns: ReadonlyMap<string, unknown>) =>
      literal({ name, builtIn: builtIns.has(name) ? { needs: keyOf(step)?.variable } : undefined });
    if (step.kind === "tool" && step.tool.binding?.origin.kind === "module")
      expected.tools.add(expect(step.tool.text, TOOLS));
    if (step.kind === "llm" && step.model.provider.inModule)
      expected.llms.add(expect(step.model.provider.text, PROVIDERS));
  }
  const described = steps.map(({ path, step }) => [
    path,
    {
      id: step.id,
      kind: KINDS_FOR_MODULE[step.kind] ?? step.kind,
      tool: step.kind === "tool" ? step.tool.text : undefined,
      command: step.kind === "shell" ? step.command.text.value : undefined,
      retry: step.retry,
      cache: step.cache,
    },
  ]);
  const { name, description, version, constants } = root;
  const use = object({
    load: arrow("", call("import", literal(module.runtimeSpecifier))),
    workflow: literal({ metadata: { name, description, version }, constants, steps: Object.fromEntries(described) }),
    tools: expected.tools.size > 0 ? array([...expected.tools]) : undefined,
    llms: expected.llms.size > 0 ? array([...expected.llms]) : undefined,
    providers: objectUnlessEmpty(
      runtime.providers.map(
        (provider) => [provider, object({ ...emitProvider(module, provider), ask: module.use("llm") })] as const,
      ),
    ),
  });
  return call(module.useIntegration("runtimeModule"), use);
}
