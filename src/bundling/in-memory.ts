import type { Plugin } from "esbuild";
import { inPackage } from "../package-root.js";

export const PROGRAM_MODULE = "wfc:program";
export const VALIDATORS_MODULE = "wfc:validators";

/** Serves TypeScript or JavaScript by names that begin with `wfc`. What it imports is found as from wfc's own folder. */
export const inMemory = (modules: Record<string, string>): Plugin => ({
  name: "in-memory",
  setup(bundler) {
    bundler.onResolve({ filter: /^wfc[:/]/ }, ({ path }) => (path in modules ? { path, namespace: "wfc" } : undefined));
    bundler.onLoad({ filter: /./, namespace: "wfc" }, ({ path }) =>
      path in modules ? { contents: modules[path], loader: "ts", resolveDir: inPackage() } : undefined,
    );
  },
});
