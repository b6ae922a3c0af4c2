import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** This module is in `src/`, or built into `dist/`. */
const ROOT = fileURLToPath(new URL("..", import.meta.url));

export const inPackage = (...path: string[]): string => resolve(ROOT, ...path);

export const packageVersion = (): string => JSON.parse(readFileSync(inPackage("package.json"), "utf8")).version;
