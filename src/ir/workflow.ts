// What every format is read into. Data only; each node knows where in its file it stands.
import type { Reason } from "../../runtime-lib/api.js";
import type { AgentAction } from "./agent.js";
import type { Command, Entry, Expression, ExpressionOf } from "./expressions.js";
import type { Certainty, Connections, RuntimeModule, ToolBinding } from "./extensions.js";
import type { Schema } from "./schema.js";
import type { Name, SourceText, Span } from "./source.js";
import type { Json } from "./types.js";

/**
 * Where and how a run works.
 * A called workflow works where its caller does. Paths are from the folder that the script is started in.
 */
export interface RunSettings {
  /** Defaults for the variables that commands and agents get. With them, `.env` and `--env` count too. */
  variables?: Record<string, string>;
  /** Each run gets a folder in here, named by its ID: `run.artifacts`. */
  artifacts?: string;
  /**
   * Steps work in a git worktree.
   * The run's ID goes between the parts of the name of the branch that keeps its work.
   */
  worktree?: { branch: string[] };
  /** A file that lists the finished agent steps, under the workflow name `name`. */
  checkpoint?: { file: string; name: string };
  /** `--prompt` sets the input of that name. */
  promptIsInput?: boolean;
}

export interface Workflow extends RunSettings, Connections {
  name: string;
  description?: string;
  /** Only a runtime module is told it. */
  version?: string;
  span: Span;
  /** Fields with a default are optional in `json`, and present in `type`. */
  inputs: Schema;
  /** Without it, the outputs are whatever `output` gives. */
  outputs?: Schema;
  constants: Record<string, Json>;
  secrets: string[];
  budget?: Budget;
  steps: Step[];
  /** Run after `steps`, when these end in success or failure. */
  cleanups: Cleanup[];
  output?: ExpressionOf<"object">;
  /** From `--runtime`, on the workflow that is compiled. It serves those that it calls too. */
  runtime?: RuntimeModule;
  /** Part of the file could not be read, so a name that seems to be missing may well be there. */
  hasGaps?: { declarations?: boolean; frontmatter?: boolean; flow?: boolean };
}

export interface Budget {
  maxUsd?: number;
  maxTokens?: number;
  maxInputTokens?: number;
  maxOutputTokens?: number;
  /** Work that ends over the limit fails, too. Otherwise only the next attempt does. */
  strict?: boolean;
  /** For a workflow only: the time that its attempts may take together, and whether all limits are for one UTC day. */
  maxTimeMs?: number;
  perDay?: boolean;
}

export interface Cleanup {
  on: "always" | "success" | "failure";
  step: Step;
}

/** Forward only. `end` is the end of the sequence that the step is in. */
export type Jump = { span: Span } & ({ to: "step"; id: string } | { to: "end" | "fail" });

export interface FanOut {
  items: Expression;
  concurrency?: Expression;
  key?: Expression;
}

/** Under a fan-out, `budget`, `fallback` and `next` concern the whole, and the rest each item. */
export interface Policy {
  skipIf?: Expression;
  next?: Jump;
  fallback?: Jump;
  allowFailure?: boolean;
  failMessage?: Expression;
  retry?: number;
  /** The only reasons for which another attempt is made. */
  retryOn?: Reason[];
  retryDelayMs?: number;
  backoff?: "exponential";
  timeoutMs?: number;
  cache?: false;
  rerun?: "always";
  recovery?: "retry" | "manual" | "reset";
  /** Run once before the first attempt, and once after the one that passes. */
  before?: Command;
  after?: Command;
  /** Its own folder under `run.artifacts`, which exists before any step runs. */
  folder?: string;
  /** What it is for, in a person's words. */
  label?: string;
  doneIf?: Command;
  budget?: Budget;
  verify?: Verification[];
  fanOut?: FanOut;
  /** Siblings in a parallel group that must end first. */
  needs?: Name[];
}

/** `label` goes before the message of a miss. */
export type Verification = { span: Span; label?: string } & (
  | ({ subject?: Expression } & (
      | { kind: "contains"; text: Expression }
      | { kind: "matches"; pattern: Expression; flags?: string }
      | { kind: "word-count"; min?: number; max?: number }
      | { kind: "schema"; schema: Schema }
    ))
  | { kind: "condition"; condition: Expression }
  | { kind: "command"; command: Command }
  | ({ path: Expression } & (
      | { kind: "file-exists" | "file-not-empty" | "wrote" }
      | { kind: "section"; heading: Expression }
      | { kind: "frontmatter-field"; field: string; allowed: string[] }
      | { kind: "artifact"; sections: string[]; fields: string[] }
    ))
);

export interface ModelChoice {
  /** Linking adds whether a runtime module has it, and the step's schema as such a module takes one. */
  provider: Name & { inModule?: Certainty; shorthand?: Json };
  model?: Expression;
  temperature?: number;
  maxTokens?: number;
  /** Dollars per million tokens, in place of the price table's. */
  price?: { input: number; output: number };
  /** False for a model that takes no schema, and is only told about it. */
  structured?: boolean;
  /** What only a provider from a runtime module understands. */
  settings?: Record<string, Json>;
}

export type Action =
  | { kind: "tool"; tool: Name & { binding?: ToolBinding }; args: Expression; out?: Schema }
  | { kind: "llm"; model: ModelChoice; prompt: Expression; input?: Expression; docs: string; schema: Schema }
  | {
      kind: "shell";
      command: Command;
      parse?: "json" | "lines" | "text";
      out?: Schema;
      env?: Entry[];
      cwd?: Expression;
      stdin?: Expression;
      /** Any exit code is a result. */
      anyExit?: boolean;
    }
  | { kind: "transform"; code: SourceText; input?: Expression; out?: Schema }
  | {
      kind: "gate";
      prompt: Expression;
      choices?: Expression;
      schema?: Schema;
      default?: Expression;
      required?: boolean;
      /** A choice may be given by its number. */
      numbered?: boolean;
      /** A file that gets the answer. */
      saveTo?: Expression;
      /** Answers that fail the step. */
      rejectOn?: string[];
    }
  | AgentAction
  | { kind: "fail"; message: Expression; data?: Expression; exitCode?: number }
  | { kind: "branch"; condition: Expression; whenTrue: Jump; whenFalse: Jump }
  /** A graph of steps, ordered only by their `needs`. */
  | { kind: "parallel"; steps: Step[]; concurrency?: Expression }
  | { kind: "loop"; steps: Step[]; max: Expression; while?: Expression; until?: Expression; continueAtMax?: boolean }
  /** Several steps as one, for a fan-out. Those outside read them only through its result. */
  | { kind: "sequence"; steps: Step[] }
  | { kind: "call"; workflow: Workflow; path: Name; args: Expression }
  /**
   * Stands for a step that has been reported already, and causes no further errors.
   * `reads` is for an editor to help with.
   */
  | { kind: "invalid"; reads?: Expression[] };

export type Step = Action & Policy & { id: string; span: Span };

export type StepOf<Kind extends Step["kind"]> = Extract<Step, { kind: Kind }>;

/** A step that holds others. */
export type Group = StepOf<"parallel" | "loop" | "sequence">;
