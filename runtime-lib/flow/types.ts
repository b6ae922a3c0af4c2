// What the author of a flow sees. These declarations import nothing, not even Node's own.

/** Milliseconds, or a number with a unit, as in `"1.5s"`. */
export type Duration = number | string;

/** Keys and indexes that lead into a step's output. */
export type OutputPath = readonly (string | number)[];

/** A check of a step's output. A miss fails the attempt. */
export type NamedGate =
  | { type: "regex_match"; pattern: string; flags?: string; in_output_at?: OutputPath }
  | { type: "word_count_bounds"; min?: number; max?: number }
  | { type: "references_input"; input_key: string; in_output_at?: OutputPath }
  | { type: "subprocess_gate"; command: string; from_output?: OutputPath }
  | { type: "artifact_exists"; path: string };

/** Starts when it is first awaited, and has to be. */
export interface Step<T> extends Promise<T> {
  /** Fails the run unless `predicate` returns exactly `true`. A step takes one gate. */
  gate(predicate: (value: T) => boolean, because?: string): Step<T>;
  gate(check: NamedGate): Step<T>;
}

export interface RunOptions {
  /** 10 minutes unless given, and at most 15. */
  timeout?: Duration;
  /** With `record`, an exit code other than 0 is a result. */
  onNonZero?: "fail" | "record";
}

export interface RunResult {
  ok: boolean;
  exitCode: number;
  stdout: string;
  stderr: string;
  /** stdout, then stderr. */
  output: string;
}

export interface CliOptions {
  /** A name on PATH, or a path. The default is the `cli` of the nearest flows.json. */
  cli?: string;
  model?: string;
}

export interface LlmOptions extends CliOptions {
  /** The JSON Schema of the answer. */
  output: object;
}

export interface Permissions {
  /** The only paths that the agent may change. */
  fileGlobs?: readonly string[];
  /** Not enforced. */
  networkAllowlist?: readonly string[];
  accessPreset?: "readonly" | "readwrite";
}

export interface AgentOptions extends CliOptions {
  task: string;
  /** Agents that name the same one take turns. */
  workspace?: string;
  /** A folder inside the one that the run started in. */
  cwd?: string;
  permissions?: Permissions;
  /** How many attempts may be made to pass a named gate. */
  maxIterations?: number;
  /** How many more calls are made after a crash or a timeout. 1 unless given. */
  transportRetries?: number;
  recoveryMode?: "reset" | "inspect" | "manual";
  /** The `sessionId` of a conversation to go on with. */
  resume?: string;
  /** At most 60 minutes. */
  timeout?: Duration;
  transport?: "direct";
}

export interface AgentResult {
  /** The agent's final message. */
  summary: string;
  /** The files that it created or changed, sorted, from its folder. */
  artifacts: string[];
  completionReason: "success" | "timeout";
  sessionId?: string;
}

export interface HumanOptions {
  /** `handle`, `slack:#channel`, `slack:@user` or `github:@user`. It is recorded; nobody is notified. */
  to: string;
}

export interface DispatchResult {
  name: string;
  completionReason: "success";
  completionDetail?: string;
}

export type RunCompletionReason = "success" | "step_failed" | "canceled" | "budget_exceeded";
export type FlowCompletionReason = RunCompletionReason | "needs_human" | "declined";

export interface DoneOptions {
  detail?: string;
}

export interface Ctx {
  /** Runs a command with `/bin/sh`, and gives its stdout. Values in `command` are shell syntax, so quote them. */
  run(command: string, options: RunOptions & { onNonZero: "record" }): Step<RunResult>;
  run(command: string, options?: RunOptions & { onNonZero?: "fail" }): Step<string>;
  run(command: string, options?: RunOptions): Step<string | RunResult>;
  /** Calls a model once, without tools. */
  llm(prompt: TemplateStringsArray, ...values: unknown[]): Step<string>;
  llm(prompt: string, options: LlmOptions): Step<unknown>;
  /** Hands a task to a coding agent. `name` is only a label. */
  agent(name: string, options: AgentOptions): Step<AgentResult>;
  /** Asks a person for a yes or a no. The run waits until there is one. */
  human(question: string, options: HumanOptions): Step<boolean>;
  /** Runs the flow of that name, which the header's `use` has to list. */
  dispatch(name: string, input?: unknown): Step<DispatchResult>;
  /** Says how the flow ends. It does not leave the body. */
  done(reason: FlowCompletionReason, options?: DoneOptions): void;
}

export interface FlowHeader {
  /** `"$0.10/run"`, `"$20/day"`, or limits for the run. `wallclock` is as in `"30m"`. */
  budget?: string | { tokens?: number; dollars?: number; wallclock?: string };
  /** The flows that this one dispatches, as relative paths of `.flow.ts` files. */
  use?: readonly string[];
  version?: string;
}

export type FlowBody<Input = unknown> = (f: Ctx, input: Input) => Promise<void>;

export interface FlowHandle {
  readonly name: string;
}
