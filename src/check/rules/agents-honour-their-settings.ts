import { agentOf } from "../../builtins/agent-steps.js";
import { AGENTS, type Feature } from "../../builtins/agents.js";
import { DEFAULT_PROVIDER } from "../../builtins/providers.js";
import { allSteps } from "../../ir/walk.js";
import { clisOf } from "../agents.js";
import type { Rule } from "./rule.js";

const FEATURES: Record<Feature, string> = {
  effort: "a level of effort",
  subagent: "a named subagent",
  allowedTools: "a list of allowed tools",
  disallowedTools: "a list of disallowed tools",
  allowedHosts: "a list of the hosts that it may reach",
  maxTurns: "a limit on turns",
  questions: "a way to ask questions",
};

/** A restriction that a CLI would ignore is never dropped in silence. */
export const agentsHonourTheirSettings: Rule = ({ workflow, analysis, diagnostics }) => {
  for (const step of allSteps(workflow)) {
    if (step.kind === "llm" && step.model.maxTokens !== undefined && agentOf(step))
      diagnostics.add("setting-not-honoured", step.span, { cli: DEFAULT_PROVIDER, what: "`max_tokens`" });
    if (step.kind !== "agent") continue;
    for (const cli of clisOf(step, analysis)) {
      const { honours = [], permissionModes = [], takesToolPatterns } = AGENTS.get(cli) ?? {};
      for (const [feature, what] of Object.entries(FEATURES) as [Feature, string][]) {
        const setting = step[feature];
        const tools = feature !== "allowedHosts" && Array.isArray(setting?.value) ? setting.value : undefined;
        // Each CLI has some way to take away all tools, or at least all that write.
        if (!setting || tools?.length === 0) continue;
        if (!honours.includes(feature)) diagnostics.add("setting-not-honoured", setting.span, { cli, what });
        else if (!takesToolPatterns && tools?.some((tool) => tool.includes("("))) {
          diagnostics.add("setting-not-honoured", setting.span, { cli, what: "patterns in the names of tools" });
        }
      }
      const mode = step.permissionMode;
      if (!mode || permissionModes.includes(mode.value)) continue;
      if (step.cli.kind !== "literal") {
        // The mode of a step that names none. Without it, a CLI stays at its stricter default.
        if (mode.value !== "acceptEdits")
          diagnostics.add("setting-not-honoured", mode.span, { cli, what: `the mode \`${mode.value}\`` });
      } else {
        const details = {
          key: "permission_mode",
          expected: `one that ${cli} has`,
          found: `\`${mode.value}\``,
          help: `Use one of ${permissionModes.join(", ")}.`,
        };
        diagnostics.add("invalid-value", mode.span, details);
      }
    }
  }
};
