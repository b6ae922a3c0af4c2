// A spec is written in camelCase, or is the snake_case that upstream compiles that to.
import type { JsonSchema } from "../../ir/schema.js";
import { childOf, itemsOf, keysOf } from "../shared/lookup.js";
import type { Mapping } from "../shared/tree.js";
import { COMPILED_CHECKS, definitionsIn, ONLY_AUTHORED } from "./keys.js";

export interface Dialect extends ReturnType<typeof definitionsIn> {
  isCompiled: boolean;
  /** Spells a key, given in camelCase, as the file has it. */
  key(name: string): string;
}

const dialect = (isCompiled: boolean, key: Dialect["key"]): Dialect => ({
  isCompiled,
  key,
  ...definitionsIn(isCompiled, key),
});
const inSnakeCase = (name: string) => name.replace(/[A-Z]/g, "_$&").toLowerCase();
// Made when they are needed, so that a file in another format does not wait for them.
const authored = () => dialect(false, (name) => name);
const compiled = () => dialect(true, inSnakeCase);

export const specSchema = (): JsonSchema => ({ anyOf: [authored().flow, compiled().flow] });

const SPELT_BOTH_WAYS = [
  ...["dependsOn", "maxIterations", "timeoutMs", "recoveryMode", "onNonZero"],
  ...["maxTokensIn", "maxTokensOut", "maxDollars", "fileGlobs", "networkAllowlist", "accessPreset"],
];
const MARKS = new Map<string, number>([
  ...[...SPELT_BOTH_WAYS, ...ONLY_AUTHORED, "transportRetries"].map((key) => [key, -1] as const),
  ...SPELT_BOTH_WAYS.map((key) => [inSnakeCase(key), 1] as const),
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
    if (gate?.kind === "mapping") votes += keysOf(gate).every((key) => Object.hasOwn(COMPILED_CHECKS, key)) ? 1 : -1;
  }
  return votes > 0 ? compiled() : authored();
}
