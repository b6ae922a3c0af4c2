// The program that joins a flow's files to the runtime. It names only the parts that the flow can come to use.
import { resolve } from "node:path";
import type { Price } from "../../../../runtime-lib/models/price.js";
import { AGENTS } from "../../../builtins/agents.js";
import { positionOf } from "../../../diagnostics/position.js";
import type { AuthoredProgram } from "../../../ir/authored.js";
import type { ModelChoice } from "../../../ir/workflow.js";
import { packageVersion } from "../../../package-root.js";
import { type Cli, resolveCli } from "../config.js";
import type { SeenCall } from "./calls.js";
import { surfaceAlias } from "./imports.js";
import { type Outline, withChildren } from "./read.js";
import { inFlowRuntime } from "./surface.js";

type PriceOf = (choice: ModelChoice) => Price | undefined;

const RUNTIME = "wfc-flow-runtime";

const TYPES = `
  export type Inputs = unknown;
  export interface Outputs { completionReason: "success" | "declined"; completionDetail?: string }
`;

const json = (value: unknown) => JSON.stringify(value) ?? "undefined";
const record = (entries: (readonly [string, string])[]) =>
  `{ ${entries.map(([key, value]) => `[${json(key)}]: ${value}`).join(", ")} }`;
const emitCli = ({ cli, program }: Cli) => `{ cli: runtime.${cli}, program: ${json(program)} }`;

/** `code` is that of all flows with their imports. A name that it never spells is one that it does not use. */
export function programOf(root: Outline, code: string, priceOf: PriceOf): AuthoredProgram {
  const flows = withChildren(root);
  const spells = (word: string) => new RegExp(`\\b${word}\\b`).test(code);
  const moduleOf = (flow: Outline) => `wfc-flow-${flows.indexOf(flow)}`;
  const hasAgents = spells("agent");
  const hasClis = hasAgents || spells("llm");

  const emitFile = (flow: Outline): string => {
    const { source, config, calls, children } = flow;
    const named = new Set(calls.flatMap(({ cli }) => cli?.text ?? []));
    return `{
      load: () => import(${json(moduleOf(flow))}),
      children: ${record(children.map(({ path, outline }) => [path.text, emitFile(outline)]))},
      defaultCli: ${hasClis && config.cli ? emitCli(config.cli) : "undefined"},
      models: ${json(config.models)},
      clis: ${record([...named].map((name) => [name, emitCli(resolveCli(name, source))]))},
    }`;
  };

  const uses = flows.flatMap((flow) => flow.calls.map((call) => ({ ...call, cli: cliOf(call, flow) })));
  const clis = uses.flatMap(({ cli }) => cli ?? []);
  const prices = uses.flatMap(({ model, cli }) => {
    const provider = cli && AGENTS.get(cli.cli)?.pricedAs;
    if (!model || !provider) return [];
    const { text, span } = model;
    return [
      [
        text,
        json(priceOf({ provider: { text: provider, span }, model: { kind: "literal", value: text, span } })),
      ] as const,
    ];
  });
  const parts = Object.entries({
    agentCall: hasAgents,
    compileGlob: hasAgents && spells("fileGlobs"),
    llmCall: spells("llm"),
    // As the tag of a template, `llm` takes no schema.
    compileSchema: /\bllm\b(?!`)/.test(code),
  }).flatMap(([part, isUsed]) => (isUsed ? `${part}: runtime.${part}` : []));
  const facilities = [
    clis.length > 0 && `runtime.requireAgents(() => [${[...new Set(clis.map(emitCli))].join(", ")}])`,
    hasAgents && "runtime.carryChanges()",
  ].filter(Boolean);
  const programs = [...new Set(clis.map(({ cli, program }) => program ?? cli))];
  const calls = callsOf(root);
  const plan = planOf(calls);

  return {
    calls,
    plan,
    entry: `
      import * as runtime from ${json(RUNTIME)};
      const program = {
        root: ${emitFile(root)},
        kit: { ${[...parts, `prices: ${record(prices)}`].join(", ")} },
        meta: ${json({ programs, plan, compiler: packageVersion() })},
        asks: ${spells("human")},
        facilities: () => [${facilities.join(", ")}],
      };
      export const run = runtime.flowScript(program, import.meta.url);`,
    controls: "runtime.flowControls(program)",
    modules: {
      ...surfaceAlias(),
      ...Object.fromEntries(flows.map((flow) => [moduleOf(flow), resolve(flow.source.path)])),
      [RUNTIME]: inFlowRuntime("index.js"),
    },
    runtime: RUNTIME,
    types: TYPES,
    uses: {
      agents: uses.flatMap(({ cli, model, span }) => (cli ? { ...cli, model: model?.text, span } : [])),
      commands: uses.flatMap(({ verb, subject }) => (verb === "run" && subject ? subject.text : [])),
    },
  };
}

function cliOf({ cli, usesDefaultCli }: SeenCall, { source, config }: Outline): Cli | undefined {
  if (cli) return resolveCli(cli.text, source);
  return usesDefaultCli ? config.cli : undefined;
}

const callsOf = ({ source, calls }: Outline): AuthoredProgram["calls"] =>
  calls
    .toSorted((a, b) => a.span.start - b.span.start)
    .map(({ verb, span, subject }) => ({ line: positionOf(source, span.start).line, verb, subject: subject?.text }));

function planOf(calls: AuthoredProgram["calls"]): string {
  const lines = calls.map(({ line, verb, subject = "" }) =>
    `  line ${line}: ${verb} ${subject.trim().split("\n")[0]}`.trimEnd(),
  );
  return ["The flow's code decides which of these calls are made, and how often:", ...lines].join("\n");
}
