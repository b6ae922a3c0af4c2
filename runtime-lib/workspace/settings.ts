// The files that git ignores and a person wrote, such as `.env`. No snapshot holds them: the run's folder travels.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Secrets } from "../secrets.js";
import { type Change, compose } from "./changes.js";
import { inspect, isReadable, locate, moveAside } from "./files.js";

/** Other ignored files are what builds and tests leave behind, and any agent that runs those changes them. */
const NAMES = [
  /^\.env(\.|rc$|$)|\.env$/,
  /^\.(npmrc|yarnrc\.yml|pypirc|netrc|dev\.vars)$/,
  /\.(pem|key|p12|pfx|jks|keystore|tfvars)$/,
  /[._]local(\.\w+)?$|^local[._]/,
  /^\.?(secrets?|credentials|config|settings)(\.\w+)?$/,
];

export function isSetting(path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return !name.endsWith(".log") && NAMES.some((pattern) => pattern.test(name));
}

/** A hash of each file, by its path from the workspace's root. */
export type Digests = Record<string, string | undefined>;

export class Settings {
  /** By digest, and only in memory. So what a person mends between a crash and the resume stands. */
  private readonly originals = new Map<string, { content: Buffer; mode: number }>();

  constructor(
    private readonly root: string,
    private readonly secrets: Secrets,
  ) {}

  read(paths: string[]): Digests {
    const digests: Digests = {};
    for (const path of paths) {
      const [stats, file] = [inspect(this.root, path), locate(this.root, path)];
      if (!stats?.isFile() || !isReadable(file)) continue;
      const content = readFileSync(file);
      const digest = createHash("sha256")
        .update(`${path}\0${this.secrets.redact(content.toString("latin1"))}`)
        .digest("hex");
      if (!this.originals.has(digest)) this.originals.set(digest, { content, mode: stats.mode });
      digests[path] = digest;
    }
    return digests;
  }

  /** `paths` are the settings that are there now. */
  changes(before: Digests, paths: string[]): Change[] {
    const all = [...new Set([...Object.keys(before), ...paths])];
    const now = this.read(all);
    return compose(all.map((path) => ({ path, before: before[path], after: now[path] })));
  }

  /** What is there moves to `attic`. */
  undo({ path, before }: Change, attic: string): void {
    const original = before && this.originals.get(before);
    if (before && !original) return;
    if (inspect(this.root, path)) moveAside(this.root, path, attic);
    if (!original) return;
    mkdirSync(locate(this.root, dirname(path)), { recursive: true });
    writeFileSync(locate(this.root, path), original.content, { mode: original.mode });
  }
}
