import type { Target } from "./target.js";

/** What `wfc build --target` takes. */
export const TARGETS = {
  script: async () => (await import("./script/target.js")).script,
  "github-actions": async () => (await import("./github-actions/github-actions.js")).githubActions,
  temporal: async () => (await import("./temporal/temporal.js")).temporal,
} satisfies Record<string, () => Promise<Target>>;

/** The options that only some targets take. */
export const TARGET_OPTIONS = ["schedule", "secret", "permission", "encrypt"] as const;

export type TargetName = keyof typeof TARGETS;

export const DEFAULT_TARGET: TargetName = "script";
