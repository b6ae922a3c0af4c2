import picomatch from "picomatch";
import { AGENTS } from "../../builtins/agents.js";
import { priceOf } from "../../builtins/prices.js";
import { clisOf } from "../../check/agents.js";
import type { AgentAction } from "../../ir/agent.js";
import type { Policy } from "../../ir/workflow.js";
import { answerFormatOf } from "../answer-format.js";
import { array, call, literal, object, optionalLiteral } from "./code.js";
import type { Emitter } from "./emitter.js";
import { emitPrompt, emitText } from "./expressions/texts.js";
import { emit, emitOptional } from "./expressions/values.js";
import type { RuntimeValue } from "./module.js";

export type AgentStep = AgentAction & Policy & { id: string };

function agentPrice({ price, model }: AgentStep, cli: string) {
  const provider = AGENTS.get(cli)?.pricedAs;
  return price ?? (provider && model ? priceOf({ provider: { text: provider, span: model.span }, model }) : undefined);
}

export const isUnpriced = (step: AgentStep, cli: string) => !AGENTS.get(cli)?.reportsCost && !agentPrice(step, cli);

/** The fields of the runtime's `AgentProgram`. */
export function emitAgentProgram(emitter: Emitter, step: AgentStep): { cli: string; program: string | undefined } {
  const clis = clisOf(step, emitter.analysis).map((name) => [name, emitter.module.use(name as RuntimeValue)] as const);
  const cli = step.cli.kind === "literal" ? (clis[0]?.[1] ?? "") : `${object(clis)}[${emit(emitter, step.cli)}]`;
  return { cli, program: optionalLiteral(step.program) };
}

export function emitAgent(emitter: Emitter, step: AgentStep): string {
  const { module } = emitter;
  const { id, schema, questions, env } = step;
  const clis = clisOf(step, emitter.analysis);
  // Of the CLIs, only codex wants a schema in a model API's strict form.
  const format =
    schema &&
    answerFormatOf({
      schema,
      model: { provider: { text: "openai", span: schema.span }, structured: clis.includes("codex") },
    });
  const { source, ...channel } = questions?.value ?? {};
  // For a CLI that is named outright, the run is refused at its start.
  const unpriced = step.cli.kind === "literal" ? [] : clis.filter((cli) => isUnpriced(step, cli));
  const settings = object({
    ...emitAgentProgram(emitter, step),
    prompt: emitPrompt(emitter, step.prompt),
    input: emitOptional(emitter, step.input),
    systemPrompt: step.systemPrompt && emitPrompt(emitter, step.systemPrompt),
    model: emitOptional(emitter, step.model),
    price: optionalLiteral(clis.map((cli) => agentPrice(step, cli)).find(Boolean)),
    unpriced: unpriced.length > 0 ? array(unpriced.map((cli) => module.use(cli as RuntimeValue))) : undefined,
    effort: optionalLiteral(step.effort?.value),
    subagent: optionalLiteral(step.subagent?.value),
    permissionMode: optionalLiteral(step.permissionMode?.value),
    allowedTools: optionalLiteral(step.allowedTools?.value),
    disallowedTools: optionalLiteral(step.disallowedTools?.value),
    maxTurns: optionalLiteral(step.maxTurns?.value),
    extraArgs: optionalLiteral(step.extraArgs),
    format: format && module.constant(`${id} format`, literal(format), module.useType("AnswerFormat")),
    validate: schema && module.validator(id, schema.json),
    conversation: emitOptional(emitter, step.conversation),
    continuations: optionalLiteral(step.continuations),
    restarts: optionalLiteral(step.restarts),
    questions:
      questions &&
      object([
        ...Object.entries(channel).map(([key, value]) => [key, optionalLiteral(value)] as const),
        ["source", source && emitText(emitter, source)],
      ]),
    allowedPaths: step.allowedPaths && emitGlobs(step.allowedPaths),
    committedPaths: step.committedPaths && emitGlobs(step.committedPaths),
    reset: step.recovery === "reset" ? "true" : undefined,
    exclusive: optionalLiteral(step.exclusive),
    summaries: optionalLiteral(step.summaries),
    folder: optionalLiteral(step.folder),
    cwd: step.cwd && emitText(emitter, step.cwd),
    env: env && object(env.map(({ key, value }) => [key.text, emit(emitter, value)])),
  });
  return call(module.use("agent"), settings);
}

/** Globs become regular expressions here, so that no script carries a glob library. */
function emitGlobs(globs: string[]): string {
  const options = { dot: true, nonegate: true, windows: false };
  // Parentheses and bars are common in names, as in `app/(auth)/`, and picomatch would read them as a group.
  const plain = (glob: string) => glob.replace(/\\.|([()|])/g, (whole, mark) => (mark ? `\\${mark}` : whole));
  const sourceOf = (glob: string) => picomatch.makeRe(plain(glob).replace(/\/$/, "/**"), options).source;
  return array(globs.map((glob) => call("new RegExp", literal(sourceOf(glob)), literal("s"))));
}
