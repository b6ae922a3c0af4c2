import type { AgentAction } from "../ir/agent.js";

export type Feature =
  "effort" | "subagent" | "allowedTools" | "disallowedTools" | "allowedHosts" | "maxTurns" | "questions";

export interface AgentSpec {
  /** The settings that it can be made to honour. */
  honours: Feature[];
  permissionModes: NonNullable<AgentAction["permissionMode"]>["value"][];
  /** It takes patterns such as `Bash(git *)` as well as tool names. */
  takesToolPatterns?: boolean;
  /** Who sells its models, if it reports tokens but no cost. */
  pricedAs?: string;
  reportsCost?: boolean;
}

/** Each name is also the CLI's name in `wfc/runtime`. */
export const AGENTS = new Map<string, AgentSpec>([
  [
    "claude",
    {
      honours: ["effort", "subagent", "allowedTools", "disallowedTools", "maxTurns", "questions"],
      permissionModes: ["default", "acceptEdits", "plan", "bypassPermissions"],
      takesToolPatterns: true,
      reportsCost: true,
    },
  ],
  [
    "codex",
    {
      honours: ["effort", "questions"],
      permissionModes: ["default", "acceptEdits", "plan", "bypassPermissions"],
      pricedAs: "openai",
    },
  ],
  [
    "opencode",
    {
      honours: ["effort", "subagent", "allowedTools", "disallowedTools", "questions"],
      permissionModes: ["default", "acceptEdits", "plan", "bypassPermissions"],
      reportsCost: true,
    },
  ],
  ["cursor", { honours: [], permissionModes: ["default", "plan", "bypassPermissions"] }],
  ["wrapper", { honours: [], permissionModes: ["default"] }],
]);

/** The mode in which a CLI can edit files in its folder, and do no more, for a step that names none. */
export function editingMode(cli: string | undefined): "acceptEdits" | undefined {
  return cli === undefined || AGENTS.get(cli)?.permissionModes.includes("acceptEdits") ? "acceptEdits" : undefined;
}
