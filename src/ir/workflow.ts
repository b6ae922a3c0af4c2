// What every format is read into. Data only; each node knows where in its file it stands.
import type { Command, Entry, Expression, ExpressionOf } from "./expressions.js";
import type { Schema } from "./schema.js";
import type { Name, SourceText, Span } from "./source.js";
import type { Json } from "./types.js";

export interface Workflow {
  name: string;
  description?: string;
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
  /** Part of the file could not be read, so a name that seems to be missing may well be there. */
  hasGaps?: { declarations?: boolean; frontmatter?: boolean; flow?: boolean };
}

export interface Budget {
  maxUsd?: number;
  maxTokens?: number;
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
  retryDelayMs?: number;
  backoff?: "exponential";
  timeoutMs?: number;
  cache?: false;
  rerun?: "always";
  recovery?: "retry" | "manual";
  doneIf?: Command;
  budget?: Budget;
  verify?: Verification[];
  fanOut?: FanOut;
  /** Siblings in a parallel group that must end first. */
  needs?: Name[];
}

export type Verification = { span: Span } & (
  | ({ subject?: Expression } & (
      | { kind: "contains"; text: Expression }
      | { kind: "matches"; pattern: Expression; flags?: string }
      | { kind: "word-count"; min?: number; max?: number }
      | { kind: "schema"; schema: Schema }
    ))
  | { kind: "condition"; condition: Expression }
  | { kind: "command"; command: Command }
  | ({ path: Expression } & (
      | { kind: "file-exists" | "file-not-empty" }
      | { kind: "section"; heading: Expression }
      | { kind: "frontmatter-field"; field: string; allowed: string[] }
      | { kind: "artifact"; sections: string[]; fields: string[] }
    ))
);

export interface ModelChoice {
  provider: Name;
  model?: Expression;
  temperature?: number;
  maxTokens?: number;
  /** Dollars per million tokens, in place of the price table's. */
  price?: { input: number; output: number };
  /** False for a model that takes no schema, and is only told about it. */
  structured?: boolean;
}

export type Action =
  | { kind: "tool"; tool: Name; args: Expression; out?: Schema }
  | { kind: "llm"; model: ModelChoice; prompt: Expression; input?: Expression; docs: string; schema: Schema }
  | {
      kind: "shell";
      command: Command;
      parse?: "json" | "lines" | "text";
      out?: Schema;
      env?: Entry[];
      cwd?: Expression;
      stdin?: Expression;
    }
  | { kind: "transform"; code: SourceText; input?: Expression; out?: Schema }
  | {
      kind: "gate";
      prompt: Expression;
      choices?: Expression;
      schema?: Schema;
      default?: Expression;
      required?: boolean;
    }
  | { kind: "fail"; message: Expression; data?: Expression; exitCode?: number }
  | { kind: "branch"; condition: Expression; whenTrue: Jump; whenFalse: Jump }
  /** A graph of steps, ordered only by their `needs`. */
  | { kind: "parallel"; steps: Step[]; concurrency?: Expression }
  | { kind: "loop"; steps: Step[]; max: Expression; while?: Expression; until?: Expression; continueAtMax?: boolean }
  /** Several steps as one, for a fan-out. Those outside read them only through its result. */
  | { kind: "sequence"; steps: Step[] }
  | { kind: "call"; workflow: Workflow; path: Name; args: Expression }
  /** Stands for a step that has been reported already, and causes no further errors. */
  | { kind: "invalid" };

export type Step = Action & Policy & { id: string; span: Span };

export type StepOf<Kind extends Step["kind"]> = Extract<Step, { kind: Kind }>;

/** A step that holds others. */
export type Group = StepOf<"parallel" | "loop" | "sequence">;
