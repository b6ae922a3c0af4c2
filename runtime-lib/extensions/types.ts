// What a runtime module exports, and what its functions are given.
import type { Untyped } from "../values.js";
import type { ToolEntry } from "./foreign-tools.js";

export interface StepInfo {
  id: string;
  /** As in `review[2]` or `release/confirm`. */
  path: string;
  /** The step's `type`, or `branch`, `parallel` or `loop`. */
  kind: string;
  tool?: string;
  /** As it is written, with its placeholders. */
  command?: string;
  retry?: number;
  cache?: false;
}

/** A step that has ended. */
export interface StepRun {
  id: string;
  kind: string;
  status: "success" | "failed" | "skipped";
  attempts: number;
  inputs: Untyped;
  outputs: Untyped;
  error: { name: string; message: string } | null;
  /** A step that was skipped has neither. */
  started_at?: string;
  finished_at?: string;
}

export interface RunState {
  inputs: Record<string, Untyped>;
  consts: Record<string, Untyped>;
  /** By path. */
  stepMap: Record<string, StepRun | undefined>;
}

export interface StepContext {
  runId: string;
  step: StepInfo;
  state: RunState;
}

export interface ToolContext extends StepContext {
  /** Aborts when the step times out, or the run is stopped. */
  signal: AbortSignal;
  /** The folder that steps work in, which under `worktree` is not the process's. */
  cwd: string;
}

export type ToolHandler<Input = Untyped, Output = unknown> = (
  input: Input,
  context: ToolContext,
) => Output | Promise<Output>;

export interface Metadata {
  name: string;
  description?: string;
  version?: string;
}

export interface ModelRequest extends ToolContext {
  /** The step's `llm` settings. */
  llm: { provider: string; model?: string; [setting: string]: Untyped };
  prompt: string;
  input: Untyped;
  /** In shorthand, as far as that can say it. */
  schema: Untyped;
  jsonSchema: Record<string, unknown>;
  docs: string;
  /** Why the attempt before this one was not accepted, if there was one. */
  feedback?: string;
  context: { docs: string; metadata: Metadata };
  /** Counts towards the run's totals and budgets. */
  reportUsage(usage: { inputTokens: number; outputTokens: number; usd?: number }): void;
}

export type ModelHandler = (request: ModelRequest) => unknown;

type Awaitable<T> = T | Promise<T>;

export interface Hooks {
  /** `input` is what the step is about to work on. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a hook need not return anything.
  beforeStep?(event: StepContext & { input: Untyped }): Awaitable<{ abort?: boolean; reason?: string } | void>;
  onStepError?(event: StepContext & { error: { name: string; message: string }; attempts: number }): unknown;
  afterStep?(event: StepContext & { stepRun: StepRun }): unknown;
}

interface Supplier {
  /** A name that ends in `.*` takes all tools that begin so. */
  tools?: Record<string, ToolHandler>;
  llms?: Record<string, ModelHandler>;
  toolRegistry?: ToolEntry[] | Record<string, ToolEntry> | Map<string, ToolEntry>;
}

export interface Plugin extends Supplier {
  name?: string;
  /** Called when a run ends. */
  close?(): unknown;
}

export interface Runtime extends Supplier {
  hooks?: Hooks;
  plugins?: Awaitable<Plugin>[];
}
