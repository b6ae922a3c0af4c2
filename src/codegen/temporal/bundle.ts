import { isBuiltin } from "node:module";
import type { BuildOptions, Plugin } from "esbuild";
import { CLOSE, OPEN } from "../../../runtime-lib/journal/payloads.js";
import type { Facts } from "../../../runtime-lib/temporal/protocol.js";
import * as sandboxRequests from "../../../runtime-lib/temporal/workflow/requests.js";
import * as sandboxValues from "../../../runtime-lib/temporal/workflow/values.js";
import * as values from "../../../runtime-lib/values.js";
import { inMemory, PROGRAM_MODULE, VALIDATORS_MODULE } from "../../bundling/in-memory.js";
import { COMMON } from "../../bundling/options.js";
import { inRuntime } from "../../bundling/runtime-modules.js";
import { inPackage } from "../../package-root.js";
import { INTEGRATIONS_MODULE, RUNTIME_MODULE } from "../program/preamble.js";
import type { Program } from "../program/program.js";
import { licensedBundle } from "../script/licensed.js";
import { ownCopies } from "../script/own-copies.js";
import { slimMcp } from "../script/slim-mcp.js";
import { slimSdks } from "../script/slim-sdks.js";

/** The constant that a bundle is given once its hash is known. */
export const BUILD = "wfcBuild";

const HOSTED_MODULE = "wfc:hosted";
const SANDBOX = inRuntime("temporal", "workflow", "sandbox.js");

/** The modules that the sandbox takes some of the runtime's exports from, since its texts hold references. */
const FOR_REFERENCES = new Map([
  ...Object.keys(sandboxValues).map((name) => [name, "workflow/values"] as const),
  ...Object.keys(sandboxRequests).map((name) => [name, "workflow/requests"] as const),
]);

export interface Sources {
  program: Program;
  validators: string;
  facts: Omit<Facts, "build">;
}

export const hostModule = (name: string): string => JSON.stringify(inRuntime("temporal", `${name}.js`));

/** `entry` finds the program, with its facts, as `program`. */
export function bundleForNode(sources: Sources, entry: string): Promise<string> {
  return bundle(entry, modulesOf(sources), { plugins: [ownCopies, slimSdks, slimMcp] });
}

export function bundleForSandbox(sources: Sources, entry: string): Promise<string> {
  const modules = modulesOf(sources, FOR_REFERENCES);
  // There, values are as a journal has them, and so must the program's own texts be.
  for (const name of [PROGRAM_MODULE, VALIDATORS_MODULE])
    modules[name] = modules[name]?.replaceAll(OPEN, OPEN + CLOSE) ?? "";
  return bundle(entry, modules, { plugins: [withoutNode], inject: [SANDBOX] });
}

/** The sandbox only describes tasks. What would perform them stays in the bundle, but without what it imports. */
const withoutNode: Plugin = {
  name: "without-node",
  setup(bundler) {
    bundler.onResolve({ filter: /^node:events$/ }, () => ({ path: SANDBOX }));
    bundler.onResolve({ filter: /./ }, ({ path, kind }) =>
      isBuiltin(path) || kind === "dynamic-import" ? { path: "absent", namespace: "absent" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "absent" }, () => ({ contents: "module.exports = {};" }));
  },
};

/** `replaced` names other modules for some of the runtime's exports. */
function modulesOf(
  { program, validators, facts }: Sources,
  replaced = new Map<string, string>(),
): Record<string, string> {
  const exportOf = (name: string) => {
    if (name === "startIfMain" || name === "execute") return `export const ${name} = () => {};`;
    const own = replaced.get(name);
    const source = own ? hostModule(own) : JSON.stringify(inRuntime("values.js"));
    if (name in values) return `export { ${name} } from ${source};`;
    if (own)
      return `import { ${name} as $${name} } from ${source}; export const ${name} = enlist("${name}", $${name});`;
    return `export const ${name} = enlist("${name}", runtime.${name});`;
  };
  const enlisting = (module: string, names: string[]) =>
    [
      `import * as runtime from ${JSON.stringify(inRuntime(module))};`,
      `import { enlist } from ${hostModule("recipes")};`,
      ...names.map(exportOf),
    ].join("\n");
  return {
    [PROGRAM_MODULE]: program.typescript,
    [VALIDATORS_MODULE]: validators,
    [RUNTIME_MODULE]: enlisting("index.js", program.imports),
    [INTEGRATIONS_MODULE]: enlisting("integrations.js", program.integrations),
    [HOSTED_MODULE]: [
      `import { christen, endLoading } from ${hostModule("recipes")};`,
      `import workflow from "${PROGRAM_MODULE}";`,
      `import * as validators from "${VALIDATORS_MODULE}";`,
      'for (const [name, validator] of Object.entries(validators)) christen("validators." + name, validator);',
      "endLoading();",
      `export const program = { ...${JSON.stringify(facts)}, build: ${BUILD}, workflow };`,
    ].join("\n"),
  };
}

function bundle(
  entry: string,
  modules: Record<string, string>,
  { plugins = [], ...options }: BuildOptions,
): Promise<string> {
  return licensedBundle({
    ...COMMON,
    ...options,
    format: "esm",
    external: ["@temporalio/*"],
    stdin: { contents: `import { program } from "${HOSTED_MODULE}";\n${entry}`, resolveDir: inPackage() },
    plugins: [inMemory(modules), ...plugins],
  });
}
