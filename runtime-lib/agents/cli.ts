// What wfc needs of a coding agent's command line. Each CLI is one file in clis/.
import type { Variables } from "../environment.js";
import type { Usage } from "../journal/records.js";
import type { AnswerFormat } from "../models/model.js";

export type PermissionMode = "default" | "acceptEdits" | "plan" | "bypassPermissions";

/** How the agent is to work. The compiler knows which of these each CLI can honour, and reports the others. */
export interface AgentOptions {
  model?: string;
  effort?: string;
  systemPrompt?: string;
  /** One of the CLI's own named agents. */
  subagent?: string;
  permissionMode?: PermissionMode;
  /** Empty for a call that may only answer. */
  allowedTools?: string[];
  disallowedTools?: string[];
  maxTurns?: number;
  extraArgs?: string[];
  format?: AnswerFormat;
}

export interface AgentRequest extends AgentOptions {
  prompt: string;
  /** The conversation to go on with. */
  conversation?: string;
  /** The step has called before in this conversation, which therefore has its system prompt. */
  isFollowUp?: boolean;
  cwd: string;
  env: Variables;
  /** Folders outside `cwd` that the agent must be able to write to. */
  extraFolders: string[];
  /** The agent may put a question to a person. */
  takesQuestions: boolean;
  /** Writes a file for the CLI to read, and gives its path. */
  attach(name: string, content: string): string;
}

export interface Launch {
  args: string[];
  stdin?: string;
  env?: Variables;
}

/** What one call came to. */
export interface Reply {
  conversation?: string;
  /** The final message. Absent until the CLI has given a result. */
  text?: string;
  /** The latest message, for a CLI whose result does not repeat it. */
  draft?: string;
  structured?: unknown;
  error?: string;
  question?: unknown;
  /** Tools that the agent was refused. */
  denied?: string[];
  usage?: Usage & { cached_tokens?: number };
}

export interface AgentCli {
  /** The names that its program goes by. */
  programs: string[];
  /** Which figures it reports for the whole conversation, instead of for the call. */
  cumulative?: "usd" | "tokens";
  /** Its result event outranks its exit code. */
  trustsResult?: boolean;
  /** It is left to end its turn after a question, since it tells what a call cost only then. */
  finishesAfterAsking?: boolean;
  launch(request: AgentRequest): Launch;
  /** Folds one line of output into `reply`. Gives what the agent is doing, if the line tells. */
  read(line: string, reply: Reply): Activity | undefined;
}

export type Activity = { tool: string } | { said: string };
