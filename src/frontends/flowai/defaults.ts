import type { QuestionChannel, Setting } from "../../ir/agent.js";
import type { SourceText } from "../../ir/source.js";
import { CASCADING_KEYS, type Cascade, FALLBACK_CASCADE, readCascade } from "./cascade.js";
import type { Project } from "./project.js";
import type { Section } from "./section.js";
import { FALLBACK_SETTINGS, readSettings, SETTING_KEYS, type Settings } from "./settings.js";

const KEYS = [
  "worktree_disabled",
  "max_parallel",
  "prepare_command",
  "on_failure_script",
  "memory_paths",
  "hitl",
  ...CASCADING_KEYS,
  ...SETTING_KEYS,
];
const HITL_KEYS = ["ask_script", "check_script", "artifact_source", "poll_interval", "timeout", "exclude_login"];

export const OBSOLETE_AGENT_KEYS = { claude_args: "Give the flags in `runtime_args`, or set `permission_mode`." };

export interface Defaults {
  /** Absent after a mistake. */
  usesWorktree: boolean | undefined;
  concurrency: number;
  prepareCommand?: SourceText;
  failureScript?: SourceText;
  memoryPaths: string[];
  /** `source` is a template, which each node fills in for itself. */
  hitl?: Setting<Omit<QuestionChannel, "source">> & { source?: SourceText };
  cascade: Cascade;
  settings: Settings;
}

export function readDefaults(top: Section, project: Project): Defaults {
  const fields = top.section("defaults", KEYS, OBSOLETE_AGENT_KEYS);
  const isDisabled = fields?.has("worktree_disabled") ? fields.boolean("worktree_disabled") : false;
  return {
    usesWorktree: isDisabled === undefined ? undefined : !isDisabled,
    // Nodes share a folder, so they run together only where the author asks for it.
    concurrency: fields?.number("max_parallel") || 1,
    prepareCommand: fields?.text("prepare_command"),
    failureScript: fields?.text("on_failure_script"),
    memoryPaths: fields?.texts("memory_paths") ?? [],
    hitl: fields && readHitl(fields, project),
    cascade: readCascade(fields, FALLBACK_CASCADE),
    settings: readSettings(fields, FALLBACK_SETTINGS),
  };
}

function readHitl(defaults: Section, project: Project): Defaults["hitl"] {
  const fields = defaults.section("hitl", HITL_KEYS, {
    issue_source: "Write `artifact_source`.",
    bot_login: "Write `exclude_login`.",
  });
  if (!fields) return undefined;
  const script = (key: string, sample: string) => {
    const path = fields.requiredText(key, project.inFolder(sample));
    if (path) project.expectScript({ text: path.value, span: path.span });
    return path?.value ?? "";
  };
  const value = {
    ask: script("ask_script", "scripts/hitl-ask.sh"),
    check: script("check_script", "scripts/hitl-check.sh"),
    excludeLogin: fields.text("exclude_login")?.value,
    pollMs: fields.seconds("poll_interval") ?? 60_000,
    timeoutMs: fields.seconds("timeout", { min: 0.001 }) ?? 7_200_000,
  };
  return { value, span: defaults.keySpan("hitl"), source: fields.text("artifact_source") };
}
