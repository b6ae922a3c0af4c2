// A spec is written in camelCase, or is the snake_case that upstream compiles that to.
import type { Mapping } from "../shared/tree.js";
import { childOf, itemsOf, keysOf } from "./nodes.js";

export interface Dialect {
  isCompiled: boolean;
  /** Spells a key, given in camelCase, as the file has it. */
  key(name: string): string;
}

const AUTHORED: Dialect = { isCompiled: false, key: (name) => name };
const COMPILED: Dialect = { isCompiled: true, key: (name) => name.replace(/[A-Z]/g, "_$&").toLowerCase() };

export const COMPILED_GATES = ["output_contains", "json_schema"];
const ONLY_AUTHORED = ["agents", "agent", "output"];
const SPELT_BOTH_WAYS = [
  ...["dependsOn", "maxIterations", "timeoutMs", "recoveryMode", "onNonZero"],
  ...["maxTokensIn", "maxTokensOut", "maxDollars", "fileGlobs", "networkAllowlist", "accessPreset"],
];
const MARKS = new Map<string, number>([
  ...[...SPELT_BOTH_WAYS, ...ONLY_AUTHORED, "transportRetries"].map((key) => [key, -1] as const),
  ...SPELT_BOTH_WAYS.map((key) => [COMPILED.key(key), 1] as const),
]);

/** A file that mixes the two is refused either way. The majority decides, so that the errors are at the odd keys. */
export function dialectOf(root: Mapping): Dialect {
  let votes = 0;
  const count = (keys: string[]) => {
    for (const key of keys) votes += MARKS.get(key) ?? 0;
  };
  count([...keysOf(root), ...keysOf(childOf(root, "budget"))]);
  for (const step of itemsOf(root, "steps")) {
    count([...keysOf(step), ...keysOf(childOf(step, "permissions"))]);
    if (childOf(step, "retry")?.kind === "mapping") votes++;
    const gate = childOf(step, "verification");
    if (gate?.kind === "mapping") votes += keysOf(gate).every((key) => COMPILED_GATES.includes(key)) ? 1 : -1;
  }
  return votes > 0 ? COMPILED : AUTHORED;
}

/** Those of `names` that the dialect has, as it spells them. */
export function keysIn({ isCompiled, key }: Dialect, names: readonly string[]): string[] {
  if (!isCompiled) return [...names];
  return names
    .filter((name) => !ONLY_AUTHORED.includes(name))
    .map((name) => (name === "transportRetries" ? "retry" : key(name)));
}
