// A script around code that the author wrote, where others are around a program that wfc emitted.
import type { BuildOptions, Plugin } from "esbuild";
import { inPackage } from "../../package-root.js";
import type { Uses } from "../github-actions/needs.js";
import { BANNER } from "../program/program.js";
import type { TargetOptions } from "../target.js";
import { licensedBundle } from "./licensed.js";
import { narrowIndex } from "./narrow-index.js";
import { AUTHORED_CODE } from "./options.js";

export interface AuthoredProgram {
  /** A module that exports `run`. */
  entry: string;
  /** An expression of that module, which gives the script's `Controls`. */
  controls: string;
  /** The files behind the names that it, or the author's code, imports. No path gets into the script. */
  modules: Record<string, string>;
  /** Which of them is the index of the runtime. */
  runtime: string;
  /** Declares `Inputs` and `Outputs`. */
  types: string;
  /** What its code can be seen to call. */
  uses: Pick<Uses, "agents" | "commands">;
  /** The calls in its own file, each with its first argument if that is a plain text, and their list for a person. */
  calls: { line: number; verb: string; subject?: string }[];
  plan: string;
}

/** `import "node:fs"` would evaluate every lazy part of that module, which the runtime's start has no time for. */
const requiredByRuntime: Plugin = {
  name: "required-by-runtime",
  setup(bundler) {
    const runtime = inPackage("dist", "runtime-lib");
    bundler.onResolve({ filter: /^node:/ }, ({ path, importer }) =>
      importer.startsWith(runtime) ? { path, namespace: "required" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "required" }, ({ path }) => ({
      contents: `module.exports = require(${JSON.stringify(path)});`,
    }));
  },
};

/** For a script that holds code of the author's. */
export const AROUND_AUTHORED_CODE = {
  ...AUTHORED_CODE,
  banner: {
    js: [
      "#!/usr/bin/env node",
      BANNER,
      'import { createRequire as wfcCreateRequire } from "node:module";',
      "const require = wfcCreateRequire(import.meta.url);",
    ].join("\n"),
  },
  plugins: [requiredByRuntime],
} satisfies BuildOptions;

export async function bundleAuthored(
  { entry, controls, modules, runtime }: AuthoredProgram,
  { hosting }: TargetOptions = {},
): Promise<string> {
  const root = inPackage();
  const contents = hosting ? `${entry}\nexport const controls = ${controls};` : entry;
  return licensedBundle({
    stdin: { contents, resolveDir: root },
    alias: modules,
    ...AROUND_AUTHORED_CODE,
    plugins: [narrowIndex(contents, runtime, modules[runtime] ?? ""), ...AROUND_AUTHORED_CODE.plugins],
  });
}
