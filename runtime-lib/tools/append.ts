import { closeSync, openSync, readSync, statSync } from "node:fs";
import type { Attempt } from "../engine/action.js";
import { writeFile } from "../write-file.js";

/** Notes where the text is to begin, so that a later attempt adds only what an earlier one has not. */
export function appendOnce(file: string, content: string, attempt: Attempt): void {
  const bytes = Buffer.from(content);
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  const begunAt = attempt.recall<number>("offset") ?? size;
  const found = begunAt < size ? readAt(file, begunAt, bytes.length) : undefined;
  const written = found?.equals(bytes.subarray(0, found.length)) ? found.length : 0;
  if (written === 0) attempt.remember("offset", size, "kill");
  writeFile(file, bytes.subarray(written), { append: true });
}

function readAt(file: string, position: number, most: number): Buffer {
  const [descriptor, buffer] = [openSync(file, "r"), Buffer.alloc(most)];
  try {
    return buffer.subarray(0, readSync(descriptor, buffer, 0, most, position));
  } finally {
    closeSync(descriptor);
  }
}
