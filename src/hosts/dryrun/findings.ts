// What the passes of a dry run have seen of each step.
import type { Action } from "../../../runtime-lib/engine/action.js";
import { field, isRecord } from "../../../runtime-lib/values.js";
import { shownCommand } from "../shown-command.js";
import type { Place, StepTable } from "../step-table.js";

export interface PlannedStep {
  /** Without items and rounds. */
  path: string;
  kind: string;
  place: Place;
  /** What it would be given, for each item and round, and for each way to it where that differs. */
  calls: ({ path: string } & Record<string, unknown>)[];
  /** By their text: the ways that they went, `unknown` if only a run can tell. */
  conditions: Map<string, Set<boolean | "unknown">>;
  /** Counts, lists and loop conditions that are not known, and stand for one item or round. */
  assumptions: Set<string>;
  isReached: boolean;
}

export class Findings {
  readonly steps = new Map<Place, PlannedStep>();
  private readonly seen = new Set<string>();

  constructor({ places }: StepTable) {
    for (const place of places) {
      const empty = { calls: [], conditions: new Map(), assumptions: new Set<string>(), isReached: false };
      this.steps.set(place, { path: place.name, kind: place.step.kind, place, ...empty });
    }
  }

  visit(place: Place, path: string, action: Action<unknown>): void {
    const step = this.of(place);
    step.isReached = true;
    const details = detailsOf(place, action);
    const key = JSON.stringify([path, details]);
    if (details && !this.seen.has(key)) step.calls.push({ path, ...details });
    this.seen.add(key);
  }

  condition(place: Place, source: string, known: boolean | undefined): void {
    const { conditions } = this.of(place);
    conditions.set(source, (conditions.get(source) ?? new Set()).add(known ?? "unknown"));
  }

  assumption(place: Place, source: string): void {
    this.of(place).assumptions.add(source);
  }

  private of(place: Place): PlannedStep {
    return this.steps.get(place) as PlannedStep;
  }
}

function detailsOf(place: Place, { kind, inputs }: Action<unknown>): Record<string, unknown> | undefined {
  if (kind === "tool" || kind === "call") return { with: inputs };
  if (kind === "transform") return { input: inputs };
  if (kind === "branch" || kind === "each" || !isRecord(inputs)) return undefined;
  if (kind !== "shell") return inputs;
  const [cwd, env, stdin] = ["cwd", "env", "stdin"].map((name): unknown => field(inputs, name));
  return { command: shownCommand(inputs, place), cwd, env, stdin };
}
