import type { Limits } from "./engine/budget.js";
import type { Facility } from "./engine/facility.js";
import type { Scope } from "./engine/scope.js";
import type { History } from "./journal/history.js";
import type { Validator } from "./validator.js";

export interface InputSpec {
  name: string;
  /** The type as the author would write it. */
  type: string;
  /** How the text of the input's flag is read. */
  flag: "text" | "boolean" | "json" | "texts" | "list";
  required: boolean;
  default?: unknown;
  description?: string;
}

/** What an answer to a gate must be. */
export interface AnswerRule {
  choices?: readonly string[];
  /** A choice may be given by its number, from 1. */
  numbered?: boolean;
  validate?: Validator;
}

export interface GateSpec extends AnswerRule {
  path: string;
  /** For gates that get their paths only as the run goes: whether `path` has their form. */
  matches?(path: string): boolean;
  /** Whether the run cannot come to ask at `path`, given answers for the paths in `answered`. */
  isOutOfReach?(path: string, history: History, answered: string[]): boolean;
}

/** What a called workflow has too. */
export interface Signature {
  name: string;
  validateInputs?: Validator;
  budget?: Limits;
}

/** What is known before the first step runs. In paths, `[]` stands for any item or round. */
export interface Meta extends Signature {
  description?: string;
  inputs: InputSpec[];
  /** Reads `--input`, where that is not an object of the inputs. */
  readInputs?(flag: string, argument: string | undefined): Record<string, unknown>;
  gates?: GateSpec[];
  /** The steps with `cache=false`. */
  unrepeatable?: { path: string; revision: string }[];
  /** For an optional one, a facility settles whether the run can do without it. */
  keys?: { variable: string; provider: string; isOptional?: true }[];
  secrets?: string[];
  programs?: string[];
  /** `hasDollarLimit`: a step around the model call has a budget in dollars. */
  unpricedModels?: { name: string; hasDollarLimit: boolean }[];
  hasTransforms?: boolean;
  /** The workflow's `env`. */
  variables?: Record<string, string>;
  /** The steps that `--skip` and `--only` may name. */
  skippable?: string[];
  /** `--prompt` sets the input of that name, and no answers. */
  promptIsInput?: boolean;
  /** What `--dry-run` prints. */
  plan?: string;
  /** The steps and the ways between them, as JSON. The journal keeps it for `wfc inspect-run`. */
  outline?: string;
  /** The version of wfc that built the script. */
  compiler?: string;
}

export type Body<Inputs, Outputs> = (run: Scope, inputs: Inputs) => Promise<Outputs>;

export interface Workflow<Inputs, Outputs, Info extends Signature = Meta> {
  meta: Info;
  body: Body<Inputs, Outputs>;
  /** Made anew for each run. */
  facilities?: () => Facility<Inputs>[];
}

export function workflow<Inputs, Outputs>(
  meta: Meta,
  body: Body<Inputs, Outputs>,
  facilities?: () => Facility<Inputs>[],
): Workflow<Inputs, Outputs> {
  return { meta, body, facilities };
}

export function subWorkflow<Inputs, Outputs>(
  meta: Signature,
  body: Body<Inputs, Outputs>,
): Workflow<Inputs, Outputs, Signature> {
  return { meta, body };
}
