// Which program runs an llm or agent step, where, and what it may touch.

import { dirname, isAbsolute, posix, resolve } from "node:path";
import { editingMode } from "../../../builtins/agents.js";
import { relativeAcrossLinks } from "../../../support/file-paths.js";
import { fixedText } from "../../shared/fixed-values.js";
import { folderWith, resolveCli } from "../config.js";
import { CONVERSATION_ID, FOLDER, SURFACE } from "../keys.js";
import { type AgentDraft, type Keys, loseSetting } from "./draft.js";

const USUAL_CLI = "claude";

export function writeWorker(draft: AgentDraft): Keys {
  const { step, type, settled, conversion } = draft;
  settled.push("cli", "program", "model", "permissionMode");
  const adapter = fixedSetting(draft, "cli") ?? USUAL_CLI;
  // The reader gives this price to a step whose cost nobody reports.
  if (step.price?.input === 0 && step.price.output === 0 && conversion.workflow.budget?.maxUsd !== undefined)
    settled.push("price");
  const keys = { cli: writeCli(draft, adapter), model: fixedSetting(draft, "model") || undefined };
  checkPermissionMode(draft, adapter);
  if (type === "agent") return { ...keys, ...writeWorkspace(draft), resume: writeResume(draft, adapter) };
  settled.push("allowedTools");
  return keys;
}

function fixedSetting(draft: AgentDraft, field: "cli" | "model" | "cwd" | "conversation"): string | undefined {
  const value = draft.step[field];
  const text = fixedText(value, draft.conversion.workflow.constants);
  return value && text === undefined ? loseSetting(draft, field, "In Relayflows, it must be a fixed text.") : text;
}

/** A path in the IR is from the project root, and one in a spec is from the spec. */
function writeCli(draft: AgentDraft, adapter: string): string {
  const { program } = draft.step;
  const spec = { path: draft.conversion.out, text: "" };
  const rebased = (path: string) =>
    `./${relativeAcrossLinks(dirname(spec.path), resolve(folderWith(".git", spec) ?? ".", path))}`.replace(
      /^\.\/(?=\.\.\/)/,
      "",
    );
  const name = program?.includes("/") && !isAbsolute(program) ? rebased(program) : program || adapter;
  if (resolveCli(name, spec).cli === adapter) return name;
  loseSetting(draft, program ? "program" : "cli", "Relayflows tells the kind of CLI by the name of its program.");
  return resolveCli(adapter, spec).cli === adapter ? adapter : USUAL_CLI;
}

function checkPermissionMode(draft: AgentDraft, adapter: string): void {
  const { step, type } = draft;
  const mode = step.permissionMode?.value;
  const changesNothing = type === "llm" || step.allowedPaths?.length === 0;
  if (mode === editingMode(adapter) || (changesNothing && (mode ?? "default") === "default")) return;
  loseSetting(draft, "permissionMode", "In Relayflows, an agent may edit files unless it is `readonly`, and no more.");
}

function writeResume(draft: AgentDraft, adapter: string): string | undefined {
  draft.settled.push("conversation");
  const id = fixedSetting(draft, "conversation");
  if (id === undefined || (CONVERSATION_ID.test(id) && ["claude", "codex"].includes(adapter))) return id;
  return loseSetting(draft, "conversation", "Relayflows resumes only claude and codex, by a conversation's id.");
}

function writeWorkspace(draft: AgentDraft): Keys {
  const { allowedPaths, allowedHosts } = draft.step;
  const files = allowedPaths && (allowedPaths.length > 0 ? { fileGlobs: allowedPaths } : { accessPreset: "readonly" });
  draft.settled.push("cwd", "allowedPaths", "allowedHosts", "exclusive");
  const folder = posix.join(fixedSetting(draft, "cwd") ?? ".", ".").replace(/(?<=.)\/$/, "");
  if (folder !== "." && !FOLDER.test(folder))
    loseSetting(draft, "cwd", "In Relayflows, it must be inside the project.");
  return {
    cwd: FOLDER.test(folder) ? folder : undefined,
    permissions: allowedHosts ? { ...files, networkAllowlist: allowedHosts.value } : files,
    surfaces: writeSurfaces(draft),
  };
}

/** A name without one of the format's kinds before it counts as something external. */
function writeSurfaces(draft: AgentDraft): Keys | undefined {
  const surfaces: Record<string, unknown[]> = {};
  const add = (key: string, entry: unknown) => {
    surfaces[key] = [...(surfaces[key] ?? []), entry];
  };
  for (const given of draft.step.exclusive ?? []) {
    const [, kind, name = given] = /^(workspace|stream|external):(.+)$/s.exec(given) ?? [];
    if (kind === "stream") add("streams", { stream: name });
    else if (!SURFACE.test(name)) loseSetting(draft, "exclusive", `Relayflows cannot name \`${name}\` as a surface.`);
    else if (kind === "workspace") add("workspace", { surface: name });
    else add("external", name);
  }
  return Object.keys(surfaces).length > 0 ? surfaces : undefined;
}
