// A script around code that the author wrote, where others are around a program that wfc emitted.
import { readFileSync } from "node:fs";
import type { BuildOptions, Plugin } from "esbuild";
import { AUTHORED_CODE } from "../../bundling/options.js";
import type { AuthoredProgram } from "../../ir/authored.js";
import { inPackage } from "../../package-root.js";
import { withoutExtension } from "../../support/file-paths.js";
import { BANNER } from "../program/preamble.js";
import type { OutputFile, TargetOptions } from "../target.js";
import { licensedBundle } from "./licensed.js";
import { narrowIndex } from "./narrow-index.js";

/**
 * `import "node:fs"` would evaluate every lazy part of that module, which the runtime's start has no time for.
 * So each module of the runtime gets just the names that it imports.
 */
const requiredByRuntime: Plugin = {
  name: "required-by-runtime",
  setup(bundler) {
    const runtime = inPackage("dist", "runtime-lib");
    bundler.onResolve({ filter: /^node:/ }, ({ path, importer, kind }) => {
      if (kind !== "import-statement" || !importer.startsWith(runtime)) return undefined;
      const line = new RegExp(`^import (\\{.+\\}) from "${path}"`, "m");
      const names = line.exec(readFileSync(importer, "utf8"))?.[1]?.replace(/ as \w+/g, "");
      return names ? { path: `${names} = require("${path}")`, namespace: "required" } : undefined;
    });
    bundler.onLoad({ filter: /./, namespace: "required" }, ({ path }) => ({ contents: `export const ${path};` }));
  },
};

/** For a script that holds code of the author's. */
export const AROUND_AUTHORED_CODE = {
  ...AUTHORED_CODE,
  banner: {
    js: [
      "#!/usr/bin/env node",
      BANNER,
      'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);',
    ].join("\n"),
  },
  plugins: [requiredByRuntime],
} satisfies BuildOptions;

/** The files for a workflow that is written as code. */
export async function generateAuthored(
  program: AuthoredProgram,
  out: string,
  { dts, hosting }: TargetOptions,
): Promise<OutputFile[]> {
  const script = { path: out, text: await bundleAuthored(program, { hosting }) };
  if (!dts) return [script];
  const { declareRun } = await import("./declarations.js");
  return [{ path: `${withoutExtension(out)}.d.mts`, text: await declareRun(program.types, true) }, script];
}

function bundleAuthored(
  { entry, controls, modules, runtime }: AuthoredProgram,
  { hosting }: TargetOptions,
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
