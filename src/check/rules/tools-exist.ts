import { nearest } from "../../../runtime-lib/nearest.js";
import { TOOLS } from "../../builtins/tools.js";
import { suggest, suggestion } from "../../diagnostics/define.js";
import { allSteps } from "../../ir/walk.js";
import type { Rule } from "./rule.js";

export const toolsExist: Rule = ({ workflow, diagnostics }) => {
  for (const step of allSteps(workflow)) {
    if (step.kind !== "tool" || TOOLS.has(step.tool.text) || step.tool.binding) continue;
    const { text: name, span } = step.tool;
    const family = [...TOOLS.keys()].filter((known) => known.split(".")[0] === name.split(".")[0]);
    // A short slip only: `github.close_pr` is not a misspelling of `github.create_pr`.
    const meant = nearest(name, TOOLS.keys(), 2);
    if (meant !== undefined) diagnostics.add("unknown-tool", span, { name, help: suggestion(meant) });
    else if (step.out || /^(mcp|composio)\./.test(name)) diagnostics.add("not-built-in", span, { what: "tool", name });
    else {
      const help =
        family.length > 0
          ? suggest(name, family)
          : "docs/tools.md lists the built-in tools. A tool from elsewhere needs `out` to say what it gives.";
      diagnostics.add("unknown-tool", span, { name, help });
    }
  }
};
