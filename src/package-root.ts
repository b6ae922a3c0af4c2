import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** A path inside the installed wfc package, the same from the sources and from the bundles. */
export function inPackage(...path: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve("wfc/package.json")), ...path);
}

export const packageVersion = (): string => JSON.parse(readFileSync(inPackage("package.json"), "utf8")).version;
