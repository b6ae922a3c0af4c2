import { readFileSync } from "node:fs";

/** Reads a file that a person saved: UTF-8, without its byte order mark. */
export function readText(file: string | number): string {
  return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
}
