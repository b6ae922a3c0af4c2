// The tools of a workflow's `composio` settings.
import type { Facility } from "../engine/facility.js";
import type { Environment } from "../environment.js";
import { effectOf, type ToolUse } from "../extensions/foreign-tools.js";
import { expandVariables, missingVariable } from "../extensions/variables.js";
import type { Tool } from "../steps/tool.js";
import type { Untyped } from "../values.js";
import { type ComposioSettings, executeTool } from "./api.js";
import { COMPOSIO_KEY } from "./names.js";

/** Refuses settings that lack a variable. */
export function expandComposio(settings: ComposioSettings, environment: Environment): ComposioSettings {
  const expanded = expandVariables(settings, environment, "Composio");
  if (!expanded.apiKey && !environment.settings[COMPOSIO_KEY]) throw missingVariable("Composio", COMPOSIO_KEY);
  return expanded;
}

export const composio = (settings: ComposioSettings): Facility => ({
  isFor: "composio",
  admit: (environment) => void expandComposio(settings, environment),
});

export function composioTool(settings: ComposioSettings, name: string, use: ToolUse = {}): Tool<Untyped> {
  return {
    name,
    effect: effectOf(use),
    run: (input, attempt) => executeTool(name, input, expandComposio(settings, attempt.environment), attempt, use),
  };
}
