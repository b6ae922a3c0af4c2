import { text } from "../values.js";

/** A step's `env` as texts. A variable without a value is not set. */
export function variablesOf(env: Record<string, unknown>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value == null ? [] : [[name, text(value)]])),
  );
}
