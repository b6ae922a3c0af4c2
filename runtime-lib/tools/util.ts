import type { Tool } from "../steps/tool.js";

export const utilComplete: Tool<unknown> = { name: "util.complete", effect: "none", run: (input) => input };

/** Reports a failure as data. It does not stop the run. */
export const utilFail: Tool<{ message: string }> = {
  name: "util.fail",
  effect: "none",
  run: ({ message }) => ({ message }),
};
