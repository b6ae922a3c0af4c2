import { PROVIDER_NAMES } from "../builtins/providers.js";
import { TOOLS } from "../builtins/tools.js";
import { listOf } from "../diagnostics/define.js";
import type { Diagnostics } from "../diagnostics/diagnostics.js";
import { allSteps, withCallees } from "../ir/walk.js";
import type { Step, Workflow } from "../ir/workflow.js";

/** Reports what a right workflow may use, but nothing at hand has the code for. */
export function checkBuildable(workflow: Workflow, diagnostics: Diagnostics): void {
  checkStepsBuildable(withCallees(workflow).flatMap(allSteps), diagnostics);
}

export function checkStepsBuildable(steps: Step[], diagnostics: Diagnostics): void {
  for (const step of steps) {
    if (step.kind === "tool" && !TOOLS.has(step.tool.text) && (step.tool.binding?.origin.kind ?? "none") === "none") {
      const { text, span } = step.tool;
      const key = { mcp: "mcp_servers", composio: "composio" }[text.split(".")[0] ?? ""];
      const declare = key ? `Declare it under \`${key}\` in the frontmatter, or name` : "Name";
      diagnostics.add("cannot-build", span, {
        what: `the tool \`${text}\` without its code`,
        help: `${declare} a module that has it: \`--runtime ./runtime.js\`.`,
      });
    }
    const provider = step.kind === "llm" ? step.model.provider : undefined;
    if (provider && !provider.inModule && !PROVIDER_NAMES.includes(provider.text)) {
      diagnostics.add("cannot-build", provider.span, {
        what: `the provider \`${provider.text}\` without its code`,
        help: `Name a module that has it with \`--runtime\`, or use ${listOf(PROVIDER_NAMES, "or")}.`,
      });
    }
  }
}
