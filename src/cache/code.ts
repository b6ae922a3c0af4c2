// V8's code caches for the compiler's chunks. Those in dist/ fit only the Node, and the V8 flags, that built them.
// Any other keeps its own in the user's cache folder.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { inPackage } from "../package-root.js";
import { inCache, prepareCache } from "./folder.js";

export const CHUNKS = inPackage("dist", "chunks");
/** Without `join`, since a command loads some 70 chunks before V8 has warmed up. */
export const chunkPath = (name: string): string => `${CHUNKS}/${name}`;
/** Holds a hash of all chunks. V8 itself would take a cache for any source of the same length. */
export const BUILD_ID = chunkPath("build-id");
/** A cache begins with hashes of V8's version and flags. */
const HEADER_BYTES = 16;

const cacheOf = (name: string, folder: string) => `${folder}/${name}.cache`;

const probe = new Script("", { cachedData: readIfThere(cacheOf("probe", CHUNKS)) });
const folder = probe.cachedDataRejected ? usersFolder() : CHUNKS;
const compiled = new Map([["probe", probe]]);
let savesAtExit = false;

export function compileWithCache(name: string): Script {
  const file = chunkPath(name);
  const cachedData = readIfThere(cacheOf(name, folder));
  // Chunks are ASCII, and Latin-1 is the cheapest way to a string.
  const script = new Script(readFileSync(file, "latin1"), { filename: file, cachedData });
  compiled.set(name, script);
  if (folder !== CHUNKS && (!cachedData || script.cachedDataRejected) && !savesAtExit) {
    savesAtExit = true;
    process.once("exit", saveIfPossible);
  }
  return script;
}

/** A cache holds the functions that have run. All are written again, so shared chunks gain from each new command. */
export function saveCodeCaches(): void {
  mkdirSync(folder, { recursive: true });
  for (const [name, script] of compiled) {
    const temporary = join(folder, `${process.pid}.tmp`);
    writeFileSync(temporary, script.createCachedData());
    renameSync(temporary, cacheOf(name, folder));
  }
}

function saveIfPossible(): void {
  try {
    prepareCache();
    saveCodeCaches();
  } catch {
    // Without a folder that it can write, wfc is only slower.
  }
}

function usersFolder(): string {
  const v8 = probe.createCachedData().toString("hex", 0, HEADER_BYTES);
  try {
    return inCache(["code", readFileSync(BUILD_ID, "utf8"), process.version, process.arch, v8].join("-"));
  } catch {
    return CHUNKS; // The user has no home.
  }
}

function readIfThere(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch {
    return undefined;
  }
}
