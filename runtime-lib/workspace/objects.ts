// Writes git's loose objects. For a few small ones, that takes a fraction of the time that starting git does.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import type { State } from "./changes.js";
import { replaceFile } from "./files.js";
import { encodeNames } from "./names.js";

export class ObjectStore {
  private readonly written = new Set<string>();

  constructor(
    readonly folder: string,
    private readonly algorithm: string,
  ) {}

  write(type: "blob" | "tree", content: Buffer): string {
    const object = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
    const hash = createHash(this.algorithm).update(object).digest("hex");
    if (!this.written.has(hash)) replaceFile(join(this.folder, hash.slice(0, 2), hash.slice(2)), deflateSync(object));
    this.written.add(hash);
    return hash;
  }

  /** A tree that holds these files and no others. */
  writeTree(files: [path: string, state: State][]): string {
    const entries: { key: string; state: string }[] = [];
    const folders = new Map<string, typeof files>();
    for (const [path, state] of files) {
      if (!state) continue;
      const [folder] = /^[^/]*\//.exec(path) ?? [];
      if (!folder) entries.push({ key: path, state });
      else if (!folders.get(folder)?.push([path.slice(folder.length), state]))
        folders.set(folder, [[path.slice(folder.length), state]]);
    }
    for (const [key, inside] of folders) entries.push({ key, state: `40000 ${this.writeTree(inside)}` });

    // Git sorts by bytes, and a folder as if its name ended in a slash.
    const sorted = entries
      .map((entry) => ({ ...entry, bytes: encodeNames(entry.key) }))
      .sort((a, b) => a.bytes.compare(b.bytes));
    const rows = sorted.flatMap(({ key, state }) => {
      const [mode, hash = ""] = state.split(" ");
      return [encodeNames(`${mode} ${key.replace(/\/$/, "")}\0`), Buffer.from(hash, "hex")];
    });
    return this.write("tree", Buffer.concat(rows));
  }
}
