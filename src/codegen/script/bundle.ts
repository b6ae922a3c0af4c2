import type { BuildOptions } from "esbuild";
import { inMemory, PROGRAM_MODULE, VALIDATORS_MODULE } from "../../bundling/in-memory.js";
import { COMMON } from "../../bundling/options.js";
import { resolving } from "../../bundling/runtime-modules.js";
import type { RuntimeModule } from "../../ir/extensions.js";
import { inPackage } from "../../package-root.js";
import { BANNER, RUNTIME_MODULE } from "../program/preamble.js";
import type { TargetOptions } from "../target.js";
import { AROUND_AUTHORED_CODE } from "./authored.js";
import { licensedBundle } from "./licensed.js";
import { narrowIndex } from "./narrow-index.js";
import { withoutOptionalParts } from "./optional-parts.js";
import { ownCopies } from "./own-copies.js";
import { slimMcp } from "./slim-mcp.js";
import { slimSdks } from "./slim-sdks.js";

/**
 * The script is an ES module around one function, in which a `require` is always of one of Node's modules.
 * `import "node:fs"` would evaluate every lazy part of that module, and bundled CommonJS needs a `require` anyway.
 */
function aroundProgram(exported: string): BuildOptions {
  return {
    ...COMMON,
    format: "cjs",
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "wfcScriptUrl" },
    banner: {
      js: [
        "#!/usr/bin/env node",
        BANNER,
        "const wfcScriptUrl = import.meta.url, wfcScript = {};",
        "(function (require) {",
      ].join("\n"),
    },
    footer: { js: `})(process.getBuiltinModule);\nexport const ${exported} = wfcScript;` },
  };
}

/** CommonJS packages count on these two. */
const OWN_PATH =
  'const __filename = require("node:url").fileURLToPath(import.meta.url), __dirname = require("node:path").dirname(__filename);';

function aroundModule(runtime: RuntimeModule): BuildOptions {
  const { banner } = AROUND_AUTHORED_CODE;
  return { ...AROUND_AUTHORED_CODE, ...resolving(runtime), banner: { js: `${banner.js}\n${OWN_PATH}` } };
}

interface ScriptOptions extends Pick<TargetOptions, "hosting"> {
  validators?: string;
  runtime?: RuntimeModule;
  /** The program was emitted for a workflow, so its text shows all that it asks of the engine. */
  isEmitted?: boolean;
}

export function bundleScript(
  program: string,
  { validators = "", hosting, runtime, isEmitted }: ScriptOptions,
): Promise<string> {
  const index = inPackage("dist", "runtime-lib", "index.js");
  const exported = hosting ? "{ run, controls }" : "{ run }";
  const form = runtime ? aroundModule(runtime) : aroundProgram(exported);
  // Handing them out this way spares the script esbuild's helpers for a module's exports.
  const handOut = `import ${exported} from "${PROGRAM_MODULE}"; Object.assign(wfcScript, ${exported});`;
  return licensedBundle({
    ...form,
    stdin: { contents: runtime ? program : handOut, loader: "ts", resolveDir: inPackage() },
    alias: { ...form.alias, [RUNTIME_MODULE]: index },
    plugins: [
      inMemory({ [PROGRAM_MODULE]: program, [VALIDATORS_MODULE]: validators }),
      narrowIndex(program, RUNTIME_MODULE, index),
      ...(isEmitted && !runtime ? [withoutOptionalParts(program)] : []),
      ...(runtime?.importsSdks ? [] : [ownCopies, slimSdks, slimMcp]),
      ...(form.plugins ?? []),
    ],
  });
}

/** The validators as a module that needs no ajv beside it. */
export function bundleValidators(validators: string): Promise<string> {
  const root = inPackage();
  return licensedBundle({
    ...COMMON,
    format: "esm",
    banner: { js: BANNER },
    stdin: { contents: validators, resolveDir: root },
  });
}
