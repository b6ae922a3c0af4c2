import { type BuildOptions, build, type Plugin } from "esbuild";
import { inPackage } from "../../package-root.js";
import { BANNER, RUNTIME_MODULE } from "../program/program.js";
import type { TargetOptions } from "../target.js";
import { COMMON } from "./options.js";
import { slimSdks } from "./slim-sdks.js";

export const VALIDATORS_MODULE = "wfc:validators";

/**
 * The script is an ES module around one function that loads Node's modules with `require`.
 * `import "node:fs"` would evaluate every lazy part of that module, and bundled CommonJS needs a `require` anyway.
 */
const WRAPPER = {
  format: "iife",
  globalName: "wfcScript",
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "wfcScriptUrl" },
  banner: {
    js: [
      "#!/usr/bin/env node",
      BANNER,
      'import { createRequire as wfcCreateRequire } from "node:module";',
      "const wfcScriptUrl = import.meta.url, require = wfcCreateRequire(wfcScriptUrl);",
    ].join("\n"),
  },
} satisfies BuildOptions;

export async function bundleScript(
  program: string,
  validators: string,
  { hosting }: TargetOptions = {},
): Promise<string> {
  const root = inPackage();
  const validatorsModule: Plugin = {
    name: "validators",
    setup(bundler) {
      bundler.onResolve({ filter: /^wfc:validators$/ }, ({ path }) => ({ path, namespace: "wfc" }));
      bundler.onLoad({ filter: /./, namespace: "wfc" }, () => ({ contents: validators, resolveDir: root }));
    },
  };
  const { outputFiles } = await build({
    ...COMMON,
    ...WRAPPER,
    footer: {
      js: (hosting ? ["run", "controls"] : ["run"])
        .map((name) => `export const ${name} = wfcScript.${name};`)
        .join("\n"),
    },
    absWorkingDir: root,
    stdin: { contents: program, loader: "ts", resolveDir: root },
    alias: { [RUNTIME_MODULE]: inPackage("dist", "runtime-lib", "index.js") },
    plugins: [validatorsModule, slimSdks],
  });
  return outputFiles.map((file) => file.text).join("");
}

/** The validators as a module that needs no ajv beside it. */
export async function bundleValidators(validators: string): Promise<string> {
  const root = inPackage();
  const { outputFiles } = await build({
    ...COMMON,
    format: "esm",
    banner: { js: BANNER },
    absWorkingDir: root,
    stdin: { contents: validators, resolveDir: root },
  });
  return outputFiles.map((file) => file.text).join("");
}
