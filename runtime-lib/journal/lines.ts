import { Refusal } from "../errors.js";
import { parseJson } from "../parse-json.js";
import { field } from "../values.js";
import { FORMAT_VERSION, type JournalRecord } from "./records.js";

export const NEWLINE = 0x0a;
const SUM_LENGTH = ',"sum":"00000000"}'.length;

/** FNV-1a, seeded with the line number so that a lost or moved line shows too. It covers `text` up to `end`. */
function seal(text: string, end: number, line: number): string {
  let sum = 0x811c9dc5 ^ line;
  for (let index = 0; index < end; index++) sum = Math.imul(sum ^ text.charCodeAt(index), 0x01000193);
  return `,"sum":"${(sum >>> 0).toString(16).padStart(8, "0")}"}`;
}

export function encodeLine(record: JournalRecord, line: number): string {
  const json = JSON.stringify(record);
  return `${json.slice(0, -1)}${seal(json, json.length - 1, line)}\n`;
}

/** Gives the record, if the line is as `encodeLine` wrote it. */
export function decodeLine(text: string, line: number): JournalRecord | undefined {
  const end = text.length - SUM_LENGTH;
  return text.endsWith(seal(text, end, line)) ? JSON.parse(`${text.slice(0, end)}}`) : undefined;
}

/** Hands each record to `visit`, and gives the number of bytes they take. What follows them is a torn line. */
export function decodeJournal(bytes: Buffer, file: string, visit: (record: JournalRecord) => void): number {
  let start = 0;
  for (let line = 1; start < bytes.length; line++) {
    const newline = bytes.indexOf(NEWLINE, start);
    const end = newline === -1 ? bytes.length : newline + 1;
    const text = bytes.toString("utf8", start, end).trimEnd();
    if (line === 1) refuseLaterVersion(parseJson(text), file);
    const record = decodeLine(text, line);
    if (!record) {
      if (end === bytes.length && parseJson(text) === undefined) break;
      throw new Refusal(`The journal ${file} is damaged at line ${line}. Restore it, or start a new run.`);
    }
    visit(record);
    start = end;
  }
  return start;
}

function refuseLaterVersion(header: unknown, file: string): void {
  const version: unknown = field(header, "version");
  if (typeof version === "number" && version > FORMAT_VERSION) {
    throw new Refusal(`The journal ${file} has format version ${version}. Build this script with a newer wfc.`);
  }
}
