import type { RunStatus } from "../api.js";
import type { Environment } from "../environment.js";
import type { Outcome } from "./outcome.js";
import type { Session } from "./session.js";
import type { Step } from "./step.js";

/** Something around the steps that only some workflows have, such as a worktree. Others do not carry its code. */
export interface Facility<Inputs = unknown> {
  /** What it `admit`s matters only to agent steps, or to the tools of MCP servers or of Composio. */
  isFor?: "agent" | "server" | "composio";
  /** May refuse the run. Nothing has been written yet. */
  admit?(environment: Environment, inputs: Inputs): void;
  /** For `--resume` where there is no journal: the results of the steps that are known to be done, by path. */
  seed?(): Map<string, unknown> | undefined;
  /** Before the first step of each process. May refuse the run. */
  open?(session: Session): void | Promise<void>;
  /** A step has started, noted something or ended. */
  changed?(session: Session): void;
  /** The run passes over a step, for the first time. */
  skipped?(path: string): void;
  /** Stands around all attempts of a step that has to run. */
  around?<T>(step: Step<T>, attempts: () => Promise<Outcome<T>>): Promise<Outcome<T>>;
  /** The journal says how the run ended, so a failure here is only reported. */
  close?(session: Session, status: RunStatus): void | Promise<void>;
  /** Last of all, even if the run was refused half-way. Must not fail. */
  release?(environment: Environment): Promise<void>;
}
