import { readFileSync } from "node:fs";

/** Its message is a clause about the file. */
export class EncodingError extends Error {}

/** Reads a file that a person saved: UTF-8, without its byte order mark. */
export function readText(file: string | number): string {
  const bytes = readFileSync(file);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (error) {
    throw error instanceof TypeError ? new EncodingError("it is not UTF-8 text. Save it with that encoding") : error;
  }
}
