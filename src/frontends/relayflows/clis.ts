// Which CLI and model an llm or agent step runs with.

import { AGENTS } from "../../builtins/agents.js";
import { suggest } from "../../diagnostics/define.js";
import type { AgentAction } from "../../ir/agent.js";
import type { Source, Span } from "../../ir/source.js";
import { literal } from "../../ir/terms.js";
import { type Cli, type Config, resolveCli } from "./config.js";
import { type Context, type NamedAgent, REPORTED } from "./context.js";
import { NAMED_AGENT } from "./keys.js";
import { StrictFields } from "./strict-fields.js";

export interface Worker {
  adapter: string;
  settings: Pick<AgentAction, "cli" | "program" | "model" | "price">;
}

export function readCli(fields: StrictFields, source: Source): Cli | typeof REPORTED | undefined {
  const name = fields.name("cli");
  if (name) return resolveCli(name.text, source);
  return fields.has("cli") ? REPORTED : undefined;
}

export function readAgents(flow: StrictFields, source: Source, config: Config): Context["agents"] {
  const pairs = flow.entries("agents");
  if (!pairs) return flow.has("agents") ? REPORTED : new Map();
  const entries = pairs.map(({ key, value }): [string, NamedAgent] => {
    const fields = StrictFields.of(flow, key.text, value, {
      owner: `the agent \`${key.text}\``,
      keys: NAMED_AGENT.properties,
    });
    if (!fields) return [key.text, { cli: REPORTED }];
    const cli = fields.requiredName("cli", "claude");
    const model = readModel(fields, config, fields.required("model", "claude-sonnet-4-6"));
    return [key.text, { cli: cli ? resolveCli(cli.text, source) : REPORTED, model }];
  });
  return new Map(entries);
}

/** The step's own choice, then its named agent's, then the flow's or the project's. */
export function readWorker(step: StrictFields, span: Span, context: Context): Worker | undefined {
  const named = namedAgent(step, context);
  const chosen = readCli(step, context.source) ?? named?.cli ?? context.cli;
  const model = readModel(step, context.config) ?? named?.model;
  if (chosen === REPORTED) return undefined;
  if (!chosen)
    return void context.diagnostics.add("format-rule", span, {
      message: "No `cli` says which program runs this step.",
      help: `Add \`cli: claude\` to the step or the flow, or \`"cli"\` to ${context.config.source?.path ?? "a flows.json"}.`,
    });
  const { cli, program } = chosen;
  const { reportsCost, pricedAs } = AGENTS.get(cli) ?? {};
  const isUnmetered = context.limitsDollars && !reportsCost && !(pricedAs && model);
  if (isUnmetered)
    context.diagnostics.add("format-advice", span, {
      message: "What this step costs is not known, so it adds no dollars to the budget.",
      help: pricedAs ? "Name its `model`." : "Limit `wallclock` as well, or use a CLI that reports its cost.",
    });
  const price = isUnmetered ? { input: 0, output: 0 } : undefined;
  return {
    adapter: cli,
    settings: {
      cli: literal(cli, span),
      program,
      model: model === undefined ? undefined : literal(model, span),
      price,
    },
  };
}

function namedAgent(step: StrictFields, { agents, diagnostics }: Context): NamedAgent | undefined {
  if (!step.has("agent")) return undefined;
  const name = step.name("agent");
  if (!name || agents === REPORTED) return { cli: REPORTED };
  const agent = agents.get(name.text);
  if (agent) return agent;
  diagnostics.add("format-rule", name.span, {
    message: `\`agents\` has no \`${name.text}\`.`,
    help: suggest(name.text, agents.keys(), "Declare it there, with a `cli` and a `model`."),
  });
  return { cli: REPORTED };
}

function readModel(fields: StrictFields, { models, source }: Config, node = fields.node("model")): string | undefined {
  const model = fields.name("model", node);
  if (model && models && !models.includes(model.text))
    fields.diagnostics.add("format-rule", model.span, {
      message: `\`${model.text}\` is not among the \`models\` of ${source?.path}.`,
      help: suggest(model.text, models, "Add it there, or remove `model`."),
    });
  return model?.text;
}
