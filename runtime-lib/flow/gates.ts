import type { Check, Task } from "../engine/action.js";
import { messageOf } from "../errors.js";
import { describeExit, runCommand } from "../processes/command.js";
import { field, text } from "../values.js";
import { wrote } from "../verify/files.js";
import { contains, labelled, matching, within, wordCount } from "../verify/result.js";
import { FlowError } from "./failures.js";
import { enforce, GATE_TYPE, GATES } from "./rules.js";
import type { NamedGate, OutputPath } from "./types.js";

export interface Predicate<T> {
  test(value: T): unknown;
  because?: string;
}

/** The step `<id>.gate`, so that a verdict is not asked for again. */
export function verdictOn<T>(value: T, { test, because }: Predicate<T>): Task<true> {
  const failure = (what: string) =>
    new FlowError("gate_failed", because ? `${because} (The gate ${what}.)` : `The gate ${what}.`, {
      reason: "verification_failed",
    });
  return {
    kind: "predicate",
    effect: "local",
    inputs: { value },
    perform() {
      let verdict: unknown;
      try {
        verdict = test(value);
      } catch (error) {
        throw failure(`threw: ${messageOf(error)}`);
      }
      if (verdict instanceof Promise) throw failure("gave a promise, and has to answer at once");
      if (verdict !== true) throw failure(verdict === false ? "gave false" : `gave ${typeof verdict}, not true`);
      return { value: true };
    },
  };
}

export function readNamedGate(given: unknown): NamedGate {
  const type: string = field(given, "type");
  enforce(GATE_TYPE, type, "type", "a gate");
  enforce(field(GATES, type), given, "gate", `the ${type} gate`);
  const gate = given as NamedGate;
  if (gate.type === "word_count_bounds" && (gate.min ?? 0) > (gate.max ?? Number.POSITIVE_INFINITY))
    throw new FlowError("invalid_spec", "`min` of the word_count_bounds gate is above its `max`.");
  return gate;
}

/** `output` is what a gate's path leads into. Calls have no input bindings, so `input` is the flow's own. */
export function checkOf(gate: NamedGate, output: unknown, input: unknown): Check {
  const at = (path: OutputPath | undefined, check: Check) =>
    path?.length ? within(path.reduce<unknown>(field, output), path.join("."), check) : check;
  const check = (): Check => {
    switch (gate.type) {
      case "regex_match":
        return at(gate.in_output_at, matching(gate.pattern, gate.flags));
      case "word_count_bounds":
        return wordCount(gate);
      case "references_input": {
        const wanted: unknown = field(input, gate.input_key);
        if (typeof wanted === "string" && wanted !== "") return at(gate.in_output_at, contains(wanted));
        return () => `the input ${gate.input_key} must be a text that is not empty, but is ${text(wanted) || "absent"}`;
      }
      case "subprocess_gate":
        return at(gate.from_output, passesWithInput(gate.command));
      case "artifact_exists":
        return wrote(gate.path);
    }
  };
  return labelled(gate.type, check());
}

function passesWithInput(script: string): Check {
  return async ({ attempt, place, text: INPUT }) => {
    if (attempt.isSimulated) return undefined;
    const result = await runCommand(attempt, { script }, { cwd: place?.cwd, env: { INPUT } });
    return result.exit_code === 0 ? undefined : describeExit(attempt, `\`${script}\``, result);
  };
}
