import { AGENTS, editingMode } from "../../../builtins/agents.js";
import { type AgentAction, PERMISSION_MODES, type QuestionChannel, type Setting } from "../../../ir/agent.js";
import type { Expression } from "../../../ir/expressions.js";
import type { Span } from "../../../ir/source.js";
import type { Fields } from "../../shared/fields.js";
import { StepFields } from "./context.js";
import { readPrice } from "./model.js";

const EFFORTS = ["minimal", "low", "medium", "high", "xhigh", "max"];
export const DEFAULT_CLI = "claude";
export const DEFAULT_POLL_MS = 60_000;
export const DEFAULT_PATIENCE_MS = 2 * 3_600_000;

export function readAgent(step: StepFields, span: Span): Omit<AgentAction, "schema" | "env"> {
  const { fields } = step;
  const setting = <T>(key: string, value: T | undefined): Setting<T> | undefined =>
    value === undefined ? undefined : { value, span: fields.node(key)?.span ?? span };
  const texts = (key: string) => (fields.has(key) ? nonEmptyTexts(fields, key) : undefined);
  const cli = readCli(step, span);
  if (cli.kind === "literal" && cli.value === "wrapper") fields.required("program", "./bin/my-agent");
  const restarts = fields.nested("restarts", ["times", "delay", "on"]);
  restarts?.required("times", "2");
  const allowedTools = texts("allowed_tools");
  const mode = fields.choice("permission_mode", [...PERMISSION_MODES, "inherit"]);
  return {
    kind: "agent",
    cli,
    program: fields.string("program"),
    prompt: step.requiredText("prompt", '"Fix the failing tests."'),
    input: step.value("input"),
    systemPrompt: step.text("system_prompt"),
    model: step.value("model"),
    price: readPrice(fields),
    effort: setting("effort", fields.choice("effort", EFFORTS)),
    subagent: setting("subagent", fields.string("subagent")),
    permissionMode: setting(
      "permission_mode",
      mode === "inherit" ? undefined : (mode ?? usualPermissionMode(cli, allowedTools)),
    ),
    allowedTools: setting("allowed_tools", allowedTools),
    disallowedTools: setting("disallowed_tools", texts("disallowed_tools")),
    allowedHosts: setting("allowed_hosts", texts("allowed_hosts")),
    maxTurns: setting("max_turns", fields.number("max_turns", { min: 1 })),
    questions: setting("questions", readQuestions(step)),
    conversation: step.value("conversation"),
    extraArgs: fields.has("args") ? fields.strings("args") : undefined,
    allowedPaths: texts("allowed_paths"),
    committedPaths: texts("committed_paths"),
    continuations: fields.number("continuations"),
    restarts: restarts && {
      times: restarts.number("times") ?? 0,
      delayMs: restarts.duration("delay", { min: 0 }),
      on: restarts.choice("on", ["crash"]),
    },
    exclusive: readExclusive(fields),
    summaries: fields.boolean("summaries"),
    cwd: step.text("cwd"),
  };
}

export function usualPermissionMode(cli: Expression, allowedTools: string[] | undefined) {
  return allowedTools?.length === 0 ? undefined : editingMode(cli.kind === "literal" ? String(cli.value) : undefined);
}

function readCli({ fields, values }: StepFields, span: Span): Expression {
  const node = fields.node("cli");
  if (!node) return { kind: "literal", value: DEFAULT_CLI, span };
  const value = values.value(node);
  if (value.kind !== "literal") return value;
  return fields.choice("cli", [...AGENTS.keys()]) ? value : { kind: "invalid", span: node.span };
}

function nonEmptyTexts(fields: Fields, key: string): string[] {
  return (fields.list(key) ?? []).flatMap((item) => {
    const text = fields.scalar(key, "a list of texts", item)?.text.value;
    if (text === "" || text?.includes("{{"))
      return fields.reject(key, item, "a list of fixed texts", "Write each one out, without placeholders.") ?? [];
    return text ?? [];
  });
}

/** `true` keeps other agents out of the step's folder. A list does so too, and names what else it must not share. */
function readExclusive(fields: Fields): string[] | undefined {
  if (fields.node("exclusive")?.kind === "list") return fields.strings("exclusive");
  return fields.boolean("exclusive") ? [] : undefined;
}

function readQuestions({ fields: owner, values }: StepFields): QuestionChannel | undefined {
  const fields = owner.nested("questions", ["ask", "check", "source", "exclude_login", "poll", "timeout"]);
  if (!fields) return undefined;
  const script = (key: string) => fields.name(key, fields.required(key, `./scripts/${key}.sh`))?.text ?? "";
  return {
    ask: script("ask"),
    check: script("check"),
    source: new StepFields(fields, values).text("source"),
    excludeLogin: fields.string("exclude_login"),
    pollMs: fields.duration("poll") ?? DEFAULT_POLL_MS,
    timeoutMs: fields.duration("timeout") ?? DEFAULT_PATIENCE_MS,
  };
}
