// The files that expressions read and write: `file()` and `result_path`.
import { resolve } from "node:path";
import { argumentError, messageOf } from "../errors.js";
import { writePrivate } from "../journal/disk.js";
import { readText } from "../read-text.js";
import { text } from "../values.js";
import { isoTime, type Outcome } from "./outcome.js";
import type { Session } from "./session.js";

export function readFor({ journal, environment, host }: Session, path: string, name: string): string {
  const file = environment.secrets.redact(name);
  const recorded = journal.history.reads.get(path)?.get(file);
  if (recorded !== undefined) return text(journal.unpack(recorded));
  let content: string;
  try {
    const fromDisk = () => readText(resolve(environment.cwd, name));
    content = host?.read ? host.read(path, file, fromDisk) : fromDisk();
  } catch (error) {
    throw argumentError(`Cannot read ${file}: ${messageOf(error)}`);
  }
  journal.append({ type: "read", path, file, text: journal.pack(content) });
  return content;
}

export function writeResultFile(
  { journal, environment, host }: Session,
  { path, status, attempts, inputs, value, error, startedAt, finishedAt }: Outcome<unknown>,
): string {
  const times = { started_at: isoTime(startedAt), finished_at: isoTime(finishedAt) };
  const result = { id: path, status, attempts, inputs, outputs: value, error, ...times };
  const file = `${journal.folder}/steps/${encodeURIComponent(path)}.json`;
  const json = JSON.stringify(environment.secrets.redactValue(result), null, 2);
  (host?.write ?? writePrivate)(file, `${json}\n`);
  return file;
}
