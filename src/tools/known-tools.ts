// Every tool that a project can name, for `wfc tools list` and `inspect`.
import { dirname } from "node:path";
import { DESCRIPTIONS } from "../builtins/tool-descriptions.js";
import { TOOLS } from "../builtins/tools.js";
import { ENVELOPE, shapeOf } from "../extensions/adapted.js";
import { type Entries, entriesOfAnswer, mergedEntry, readRegistry, readSynced } from "../extensions/entries.js";
import type { Loader } from "../frontends/loader.js";
import type { Shape } from "../ir/extensions.js";
import { allSteps } from "../ir/walk.js";
import type { Workflow } from "../ir/workflow.js";
import { ask } from "./ask.js";

export interface KnownTool {
  name: string;
  source: "built-in" | "module" | "registry" | "synced";
  description?: string;
  /** The variable that it signs in with. */
  needs?: string;
  shape(side: "input" | "output"): Shape | undefined;
}

export const toolNamesOf = (workflow: Workflow): string[] => [
  ...new Set(allSteps(workflow).flatMap((step) => (step.kind === "tool" ? step.tool.text : []))),
];

/** Runs the module, if there is one. Gives nothing if that fails. */
export async function knownTools(file: string | undefined, runtime: string | undefined, loader: Loader) {
  const workflow = file === undefined ? undefined : loader.workflow(file);
  const path = workflow?.span.source.path;
  const own = runtime === undefined ? new Map() : await toolsOfModule(runtime, workflow, loader);
  if (!own) return undefined;
  const sources: [KnownTool["source"], Entries][] = [
    ["module", own],
    ["registry", readRegistry(path ? dirname(path) : ".", loader)],
    ["synced", path ? readSynced(path, loader) : new Map()],
  ];
  const tools = new Map(Array.from(TOOLS.keys(), (name) => [name, builtIn(name)]));
  const all = sources.map(([, entries]) => entries);
  for (const [source, entries] of sources) {
    for (const name of entries.keys()) {
      const replaced = tools.get(name);
      if (replaced && source !== "module") continue;
      const entry = mergedEntry(name, all);
      const envelope = /^(mcp|composio)\./.test(name) ? ENVELOPE : undefined;
      tools.set(name, {
        name,
        source,
        description: entry?.description ?? replaced?.description,
        shape: (side) => entry?.shape(side) ?? replaced?.shape(side) ?? (side === "output" ? envelope : undefined),
      });
    }
  }
  return [...tools.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

function builtIn(name: string): KnownTool {
  const spec = TOOLS.get(name);
  return {
    name,
    source: "built-in",
    description: DESCRIPTIONS[name],
    needs: spec?.service?.keyVariable,
    shape(side) {
      const type = spec?.[side];
      return type && shapeOf(type);
    },
  };
}

async function toolsOfModule(path: string, workflow: Workflow | undefined, loader: Loader) {
  const module = await (await import("../extensions/read-module.js")).readModule(path, loader);
  if (!module || loader.diagnostics.hasErrors) return undefined;
  const [found] = (await ask([{ module: { used: workflow ? toolNamesOf(workflow) : [] } }], module.runtime)) ?? [];
  return found && entriesOfAnswer(found);
}
