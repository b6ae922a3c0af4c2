import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import type { AgentAction } from "../../ir/agent.js";
import { literal } from "../../ir/terms.js";
import type { Policy } from "../../ir/workflow.js";
import { type Cascade, located, type Runtime } from "./cascade.js";
import { translateGlobs } from "./globs.js";
import type { NodeScope } from "./nodes.js";

/** Flags that the script passes itself. */
const RESERVED_FLAGS: Record<Runtime, string[]> = {
  claude: [
    ...["-p", "--output-format", "--input-format", "--verbose", "--agent"],
    ...["--append-system-prompt", "--model", "--resume", "--permission-mode"],
  ],
  opencode: ["run", "--format", "--session", "--model", "--agent", "--dangerously-skip-permissions"],
  cursor: ["agent", "-p", "--output-format", "--trust", "--resume", "--model", "--yolo"],
  codex: ["exec", "resume", "--experimental-json", "--model", "--cd", "--sandbox"],
};
const EFFORT_FLAGS = ["--effort", "--variant"];
const TOOL_FLAGS = ["--allowedTools", "--allowed-tools", "--disallowedTools", "--disallowed-tools", "--tools"];

export function readAgent({ context, node, templates, cascade, settings }: NodeScope): AgentAction & Policy {
  const { fields } = node;
  const { span } = node.name;
  const { diagnostics, defaults } = context;
  const { runtime, model, effort, budget, tools } = cascade;
  const { hitl, memoryPaths, usesWorktree } = defaults;
  const [prompt, systemPrompt] = [fields.requiredText("prompt", "Write it."), fields.text("system_prompt")];
  const allowedPaths = fields.texts("allowed_paths");
  const commitsMemory = !fields.boolean("memory_commit_deferred") && usesWorktree && memoryPaths.length > 0;
  if (runtime === "claude" && effort?.value === "minimal") {
    diagnostics.add("format-advice", effort.span, {
      message: "claude has no `minimal` effort, so it gets `low`.",
      help: "Write `low`.",
    });
  }
  return {
    kind: "agent",
    cli: literal(runtime ?? "claude", span),
    prompt: prompt ? templates.prompt(prompt) : { kind: "invalid", span },
    systemPrompt: systemPrompt && templates.prompt(systemPrompt),
    model: model?.value ? literal(model.value, model.span) : undefined,
    effort,
    subagent: located(fields, "agent", fields.text("agent")?.value),
    permissionMode: permissionModeOf(cascade, diagnostics),
    ...tools,
    maxTurns: budget.maxTurns,
    budget: budget.maxUsd === undefined ? undefined : { maxUsd: budget.maxUsd, strict: true },
    extraArgs: argumentsOf(cascade, diagnostics),
    questions: hitl && {
      span: hitl.span,
      value: { ...hitl.value, source: hitl.source && templates.text(hitl.source, { seesAllNodes: true }) },
    },
    allowedPaths: allowedPaths && translateGlobs(allowedPaths),
    committedPaths: commitsMemory ? translateGlobs(memoryPaths) : undefined,
    continuations: settings.continuations,
    restarts: settings.retries > 0 ? { times: settings.retries, delayMs: settings.retryDelayMs } : undefined,
    timeoutMs: settings.timeoutMs,
    env:
      templates.env.size > 0
        ? Array.from(templates.env, ([text, value]) => ({ key: { text, span }, value: literal(value, span) }))
        : undefined,
  };
}

function permissionModeOf({ runtime, permissionMode: mode }: Cascade, diagnostics: Diagnostics) {
  if (!mode || mode.value === "bypassPermissions" || (runtime !== "opencode" && runtime !== "cursor")) return mode;
  return void diagnostics.add("format-rule", mode.span, {
    message: `With the runtime ${runtime}, \`permission_mode\` can only be \`bypassPermissions\`, but is \`${mode.value}\`.`,
    help: "Change it, or set it only on the nodes of other runtimes.",
  });
}

function argumentsOf(cascade: Cascade, diagnostics: Diagnostics): string[] | undefined {
  const args = [...cascade.flags].flatMap(([flag, { value, span }]) => {
    const why = whyReserved(flag, cascade);
    if (why)
      diagnostics.add("format-rule", span, {
        message: `\`${flag}\` is reserved, and cannot be in \`runtime_args\`: ${why}.`,
        help: "Remove it. Keys such as `model`, `effort` and `allowed_tools` set these flags.",
      });
    return value === null ? [] : value === "" ? [flag] : [flag, value];
  });
  return args.length > 0 ? args : undefined;
}

export function whyReserved(
  flag: string,
  { runtime, effort, tools }: Pick<Cascade, "runtime" | "effort" | "tools">,
): string | undefined {
  if (runtime && RESERVED_FLAGS[runtime].includes(flag)) return `it is part of how ${runtime} is called`;
  if (effort && EFFORT_FLAGS.includes(flag)) return "`effort` is set";
  if ((tools.allowedTools || tools.disallowedTools) && TOOL_FLAGS.includes(flag)) return "a list of tools is set";
  return undefined;
}
