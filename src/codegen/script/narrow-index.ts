import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Plugin } from "esbuild";
import { PROGRAM_MODULE } from "../../bundling/in-memory.js";

/**
 * Gives `entry` only those lines of a runtime's index that it has a use for, where it imports that as `name`.
 * esbuild would parse every SDK that the index leads to, and only then drop it.
 */
export function narrowIndex(entry: string, name: string, index: string): Plugin {
  const words = new Set(entry.match(/\w+/g));
  const isNeeded = (line: string) =>
    /^export \{(.*)\}/
      .exec(line)?.[1]
      ?.match(/\w+/g)
      ?.some((word) => words.has(word)) ?? true;
  return {
    name: "narrow-index",
    setup(bundler) {
      bundler.onResolve({ filter: new RegExp(`^${name}$`) }, ({ path, importer }) =>
        ["<stdin>", PROGRAM_MODULE].includes(importer) ? { path, namespace: "index" } : undefined,
      );
      bundler.onLoad({ filter: /./, namespace: "index" }, () => ({
        contents: readFileSync(index, "utf8").split("\n").filter(isNeeded).join("\n"),
        resolveDir: dirname(index),
      }));
    },
  };
}
