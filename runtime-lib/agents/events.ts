// CLIs print one JSON event a line. These read such outside data without trusting its shape.
import { parseExactJson } from "../exact-json.js";
import { parseJson } from "../parse-json.js";
import { field } from "../values.js";
import type { AgentRequest } from "./cli.js";

/** Gives nothing for the notices that CLIs print between their events. */
export const parseEvent = (line: string): unknown => parseJson(line, parseExactJson);

/** The value at a dotted path. */
export function at(event: unknown, path: string): unknown {
  return path.split(".").reduce<unknown>((value, key) => field(value, key), event);
}

export function textAt(event: unknown, path: string): string | undefined {
  const value = at(event, path);
  return typeof value === "string" ? value : undefined;
}

export function numberAt(event: unknown, path: string): number | undefined {
  const value = at(event, path);
  return typeof value === "number" ? value : undefined;
}

export function listAt(event: unknown, path: string): unknown[] {
  const value = at(event, path);
  return Array.isArray(value) ? value : [];
}

export const sumAt = (event: unknown, ...paths: string[]): number =>
  paths.reduce((sum, path) => sum + (numberAt(event, path) ?? 0), 0);

export const flag = (name: string, value: string | number | undefined): string[] =>
  value === undefined || value === "" ? [] : [name, String(value)];

/** For a CLI that has no flag for a system prompt, or for a schema. */
export function inlinedPrompt({ systemPrompt, prompt, format, isFollowUp }: AgentRequest): string {
  const schema = format && `End with a message of JSON alone, matching this schema:\n${JSON.stringify(format.schema)}`;
  return [isFollowUp ? undefined : systemPrompt, prompt, schema].filter(Boolean).join("\n\n");
}
