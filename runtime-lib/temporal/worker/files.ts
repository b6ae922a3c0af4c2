import { resolve } from "node:path";
import { messageOf } from "../../errors.js";
import { writePrivate } from "../../journal/disk.js";
import { readText } from "../../read-text.js";
import { withoutSecrets } from "../payloads.js";
import type { ResultFiles, ResultOf } from "../protocol.js";
import type { Visit } from "./site.js";

export function readForProgram({ environment, payloads }: Visit, name: string): ResultOf<"readFile"> {
  try {
    return { text: String(payloads.pack(readText(resolve(environment.cwd, payloads.resolve(name))))) };
  } catch (error) {
    return { problem: String(payloads.pack(messageOf(error))) };
  }
}

/** Their secrets are redacted already. */
export function writeResultFiles(folder: string, files: ResultFiles): void {
  const payloads = withoutSecrets(folder);
  for (const [file, text] of files) writePrivate(payloads.resolve(file), payloads.resolve(text));
}
