import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { argumentError, codeOf } from "../errors.js";
import { EncodingError, readText } from "../read-text.js";
import type { Tool } from "../steps/tool.js";
import { writeFile } from "../write-file.js";
import { appendOnce } from "./append.js";

export const fileExists: Tool<{ path: string }> = {
  name: "file.exists",
  effect: "none",
  run: ({ path }, { environment }) => ({ exists: path !== "" && existsSync(resolve(environment.cwd, path)) }),
};

export const fileRead: Tool<{ path: string; encoding?: string }> = {
  name: "file.read",
  effect: "none",
  run({ path, encoding = "utf8" }, { environment }) {
    const file = resolve(environment.cwd, path);
    if (/^utf-?8$/i.test(encoding)) return { content: readUtf8(file, path), path };
    if (!Buffer.isEncoding(encoding))
      throw argumentError(`Unknown encoding "${encoding}". Use utf8, utf16le, latin1, base64 or hex.`);
    return { content: readFileSync(file, encoding), path };
  },
};

function readUtf8(file: string, path: string): string {
  try {
    return readText(file);
  } catch (error) {
    if (codeOf(error) === "EISDIR") throw argumentError(`${path} is a folder, not a file.`);
    if (!(error instanceof EncodingError)) throw error;
    throw argumentError(`${path} is not UTF-8 text. Set \`encoding\`, for example to base64 or latin1.`);
  }
}

export const fileWrite: Tool<{ path: string; content: string; append?: boolean }> = {
  name: "file.write",
  effect: "local",
  run({ path, content, append }, attempt) {
    const file = resolve(attempt.environment.cwd, path);
    if (append) appendOnce(file, content, attempt);
    else writeFile(file, content);
    return { path, written: true };
  },
};
