// How an agent is run: set in `defaults`, and overridden by each loop around a node, and then by the node.

import { type AgentAction, PERMISSION_MODES, type Setting } from "../../ir/agent.js";
import type { Span } from "../../ir/source.js";
import { isEmpty } from "../shared/tree.js";
import { RUNTIMES } from "./keys.js";
import type { Section } from "./section.js";

export type Runtime = (typeof RUNTIMES)[number];

export interface Cascade extends Pick<AgentAction, "effort" | "permissionMode"> {
  /** Absent after a mistake, so that nothing is judged by the wrong runtime. */
  runtime: Runtime | undefined;
  model?: Setting<string>;
  /** By flag. A value of `null` takes back the flag of a level above. */
  flags: ReadonlyMap<string, { value: string | null; span: Span }>;
  budget: { maxUsd?: number; maxTurns?: Setting<number> };
  tools: Pick<AgentAction, "allowedTools" | "disallowedTools">;
}

export const FALLBACK_CASCADE: Cascade = { runtime: "claude", flags: new Map(), budget: {}, tools: {} };

export function readCascade(fields: Section | undefined, inherited: Cascade): Cascade {
  if (!fields) return inherited;
  return {
    runtime: fields.has("runtime") ? fields.choice("runtime", RUNTIMES) : inherited.runtime,
    model: located(fields, "model", fields.given("model") && fields.string("model")) ?? inherited.model,
    effort: located(fields, "effort", fields.choice("effort")) ?? inherited.effort,
    permissionMode:
      located(fields, "permission_mode", fields.choice("permission_mode", PERMISSION_MODES)) ??
      inherited.permissionMode,
    flags: readFlags(fields, inherited.flags),
    budget: readBudget(fields) ?? inherited.budget,
    tools: readTools(fields) ?? inherited.tools,
  };
}

export function located<T>(fields: Section, key: string, value: T | undefined): Setting<T> | undefined {
  return value === undefined ? undefined : { value, span: fields.node(key)?.span ?? fields.keySpan(key) };
}

function readFlags(fields: Section, inherited: Cascade["flags"]): Cascade["flags"] {
  const flags = new Map(inherited);
  for (const { key, value } of fields.entries("runtime_args") ?? [])
    flags.set(key.text, {
      value: isEmpty(value) ? null : (fields.quoted(key.text, value)?.text ?? null),
      span: key.span,
    });
  return flags;
}

function readBudget(owner: Section): Cascade["budget"] | undefined {
  const fields = owner.section("budget");
  if (!fields) return undefined;
  const usd = fields.node("max_usd");
  const isPositive = usd?.kind === "scalar" && typeof usd.value === "number" && usd.value > 0;
  return {
    maxUsd: isPositive ? Number(usd.value) : usd && fields.reject("max_usd", usd, "a number above 0"),
    maxTurns: located(fields, "max_turns", fields.number("max_turns")),
  };
}

function readTools(fields: Section): Cascade["tools"] | undefined {
  fields.exclusive("allowed_tools", "disallowed_tools");
  const [allowedTools, disallowedTools] = ["allowed_tools", "disallowed_tools"].map((key) => {
    const node = fields.node(key);
    if (node?.kind !== "list" || node.items.length > 0) return located(fields, key, fields.texts(key));
    return void fields.diagnostics.add("format-rule", node.span, {
      message: `\`${key}\` names no tool.`,
      help: "Name at least one, or remove the key.",
    });
  });
  return allowedTools || disallowedTools ? { allowedTools, disallowedTools } : undefined;
}
