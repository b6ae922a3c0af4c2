import type { QuestionChannel, Setting } from "../../ir/agent.js";
import type { SourceText } from "../../ir/source.js";
import { type Cascade, FALLBACK_CASCADE, readCascade } from "./cascade.js";
import { OBSOLETE } from "./keys.js";
import type { Project } from "./project.js";
import type { Section } from "./section.js";
import { FALLBACK_SETTINGS, readSettings, type Settings } from "./settings.js";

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
  const fields = top.section("defaults", OBSOLETE.defaults);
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
  const fields = defaults.section("hitl", OBSOLETE.hitl);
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
    timeoutMs: fields.seconds("timeout") ?? 7_200_000,
  };
  return { value, span: defaults.keySpan("hitl"), source: fields.text("artifact_source") };
}
