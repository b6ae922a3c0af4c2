import { realpathSync } from "node:fs";

export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path; // Reading it will tell what is wrong.
  }
}
