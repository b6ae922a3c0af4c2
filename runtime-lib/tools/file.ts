import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf } from "../errors.js";
import { readText } from "../read-text.js";
import type { Tool } from "../steps/tool.js";

export const fileExists: Tool<{ path: string }> = {
  name: "file.exists",
  effect: "none",
  run: ({ path }) => ({ exists: existsSync(path) }),
};

export const fileRead: Tool<{ path: string; encoding?: string }> = {
  name: "file.read",
  effect: "none",
  run({ path, encoding = "utf8" }) {
    if (/^utf-?8$/i.test(encoding)) return { content: readText(path), path };
    if (!Buffer.isEncoding(encoding))
      throw new Error(`Unknown encoding "${encoding}". Use utf8, utf16le, latin1, base64 or hex.`);
    return { content: readFileSync(path, encoding), path };
  },
};

export const fileWrite: Tool<{ path: string; content: string; append?: boolean }> = {
  name: "file.write",
  effect: "local",
  run({ path, content, append }) {
    const write = () => writeFileSync(path, content, { flag: append ? "a" : "w" });
    try {
      write();
    } catch (error) {
      if (codeOf(error) !== "ENOENT") throw error;
      mkdirSync(dirname(path), { recursive: true });
      write();
    }
    return { path, written: true };
  },
};
