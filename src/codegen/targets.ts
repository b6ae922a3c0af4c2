import type { Target } from "./target.js";

/** What `wfc build --target` takes. */
export const TARGETS = {
  script: async () => (await import("./script/target.js")).script,
} satisfies Record<string, () => Promise<Target>>;

export type TargetName = keyof typeof TARGETS;

export const DEFAULT_TARGET: TargetName = "script";
