import type { Entry, Expression } from "./expressions.js";
import type { Schema } from "./schema.js";
import type { Span } from "./source.js";

/** A setting that a CLI may be unable to honour, with its place for the diagnostic. */
export interface Setting<T> {
  value: T;
  span: Span;
}

export const PERMISSION_MODES = ["default", "acceptEdits", "plan", "bypassPermissions"] as const;

/** Two programs that pass an agent's question to a person, and fetch the reply. */
export interface QuestionChannel {
  ask: string;
  check: string;
  source?: Expression;
  excludeLogin?: string;
  pollMs: number;
  timeoutMs: number;
}

export interface AgentAction {
  kind: "agent";
  /** The name of one of `AGENTS`, or an input that is a choice among them. */
  cli: Expression;
  /** In place of the CLI's usual name: a name on PATH, or a path from the folder that the script is started in. */
  program?: string;
  prompt: Expression;
  /** Follows the prompt as JSON. */
  input?: Expression;
  systemPrompt?: Expression;
  /** Absent or empty leaves it to the CLI. */
  model?: Expression;
  price?: { input: number; output: number };
  schema?: Schema;
  effort?: Setting<string>;
  subagent?: Setting<string>;
  /** Absent passes no flag. */
  permissionMode?: Setting<(typeof PERMISSION_MODES)[number]>;
  /** Empty: it may only answer, and has no workspace. */
  allowedTools?: Setting<string[]>;
  disallowedTools?: Setting<string[]>;
  /** No CLI can be held to these. They are kept so that a conversion loses no limit. */
  allowedHosts?: Setting<string[]>;
  maxTurns?: Setting<number>;
  questions?: Setting<QuestionChannel>;
  /** A conversation to go on with. */
  conversation?: Expression;
  extraArgs?: string[];
  /** Globs, from the step's folder. Empty allows no change. */
  allowedPaths?: string[];
  /** Globs of files that it must not leave uncommitted. */
  committedPaths?: string[];
  /** How often the same conversation may go on after a missed check. */
  continuations?: number;
  /** Further calls, within one attempt, after one that failed (or, with `on`, only after one that a signal ended). */
  restarts?: { times: number; delayMs?: number; on?: "crash" };
  /** No other agent runs in its folder meanwhile, nor any that names one of these. */
  exclusive?: string[];
  /** It is shown what the agent steps before it said at their end. */
  summaries?: boolean;
  cwd?: Expression;
  env?: Entry[];
}
