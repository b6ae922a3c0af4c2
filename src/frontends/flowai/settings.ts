// The limits that `defaults` sets for every node, and that a node's own `settings` override one by one.
import { ON_ERROR } from "./keys.js";
import type { Section } from "./section.js";

export interface Settings {
  continuations: number;
  timeoutMs: number;
  onError: (typeof ON_ERROR)[number];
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
    timeoutMs: fields.seconds("timeout_seconds") ?? inherited.timeoutMs,
    onError: fields.choice("on_error", ON_ERROR) ?? inherited.onError,
    retries: fields.number("max_retries") ?? inherited.retries,
    retryDelayMs: fields.seconds("retry_delay_seconds") ?? inherited.retryDelayMs,
  };
}
