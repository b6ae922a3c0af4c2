// The limits that `defaults` sets for every node, and that a node's own `settings` override one by one.
import type { Section } from "./section.js";

export const SETTING_KEYS = ["max_continuations", "timeout_seconds", "on_error", "max_retries", "retry_delay_seconds"];

export interface Settings {
  continuations: number;
  timeoutMs: number;
  onError: "fail" | "continue";
  retries: number;
  retryDelayMs: number;
}

export const FALLBACK_SETTINGS: Settings = {
  continuations: 3,
  timeoutMs: 1_800_000,
  onError: "fail",
  retries: 3,
  retryDelayMs: 5000,
};

export function readSettings(fields: Section | undefined, inherited: Settings): Settings {
  if (!fields) return inherited;
  return {
    continuations: fields.number("max_continuations") ?? inherited.continuations,
    timeoutMs: fields.seconds("timeout_seconds", { min: 0.001 }) ?? inherited.timeoutMs,
    onError: fields.choice("on_error", ["fail", "continue"]) ?? inherited.onError,
    retries: fields.number("max_retries") ?? inherited.retries,
    retryDelayMs: fields.seconds("retry_delay_seconds") ?? inherited.retryDelayMs,
  };
}
