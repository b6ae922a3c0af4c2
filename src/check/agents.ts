import { AGENTS } from "../builtins/agents.js";
import type { AgentAction } from "../ir/agent.js";
import { membersOf } from "../ir/types.js";
import type { Analysis } from "./analysis.js";

/** The CLIs that an agent step may run. */
export function clisOf({ cli }: AgentAction, analysis: Analysis): string[] {
  const type = analysis.expressions.get(cli)?.type;
  const names =
    cli.kind === "literal"
      ? [cli.value]
      : type
        ? membersOf(type).map((member) => member.kind === "literal" && member.value)
        : [];
  return names.map(String).filter((name) => AGENTS.has(name));
}
