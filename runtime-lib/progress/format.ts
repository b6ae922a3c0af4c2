import type { Usage } from "../journal/records.js";

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(1))} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Cents, or two significant digits for the fractions of a cent that one call costs. */
export function formatDollars(usd: number): string {
  const decimals = usd > 0 && usd < 0.1 ? Math.min(8, 1 - Math.floor(Math.log10(usd))) : 2;
  return `$${usd.toFixed(decimals)}`;
}

export function formatUsage({ input_tokens, output_tokens, usd }: Usage): string[] {
  const tokens = input_tokens + output_tokens;
  if (tokens === 0) return [];
  return [`${tokens} tokens`, ...(usd === undefined ? [] : [formatDollars(usd)])];
}

/** What follows a question's prompt. */
export const formatChoices = (choices?: readonly string[]) => (choices?.length ? ` [${choices.join(" / ")}]` : "");

export const plural = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Text from steps may hold escape sequences, which must not reach the terminal as such. */
export function printable(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what this removes.
  return text.replace(/\x1b\[[0-?]*[ -/]*[@-~]|\r(?=\n)/g, "").replace(/[\0-\x08\x0b-\x1f\x7f-\x9f]/g, " ");
}

export const indent = (text: string) => text.replace(/^/gm, "  ");
