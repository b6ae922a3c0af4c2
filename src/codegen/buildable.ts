import { DEFAULT_PROVIDER, PROVIDERS } from "../builtins/providers.js";
import { TOOLS } from "../builtins/tools.js";
import { listOf } from "../diagnostics/define.js";
import type { Diagnostics } from "../diagnostics/diagnostics.js";
import { allSteps, withCallees } from "../ir/walk.js";
import type { Workflow } from "../ir/workflow.js";

/** Reports what a right workflow may use, but the runtime has no code for. */
export function checkBuildable(workflow: Workflow, diagnostics: Diagnostics): void {
  for (const step of withCallees(workflow).flatMap(allSteps)) {
    if (step.kind === "tool" && !TOOLS.get(step.tool.text)?.runtime) {
      diagnostics.add("cannot-build", step.tool.span, {
        what: `the tool \`${step.tool.text}\``,
        help: "Scripts have the built-in tools only. Use a `cli` step for anything else.",
      });
    }
    if (step.kind === "llm" && ![...PROVIDERS.keys(), DEFAULT_PROVIDER].includes(step.model.provider.text)) {
      const { text, span } = step.model.provider;
      diagnostics.add("cannot-build", span, {
        what: `the provider \`${text}\``,
        help: `Use ${listOf([...PROVIDERS.keys(), DEFAULT_PROVIDER], "or")}.`,
      });
    }
  }
}
