// Builds dist/: the runtime that scripts are bundled from, and the `wfc` command.

import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { compilerPath, LIBRARY_FILE } from "../src/check/transforms/compiler.js";
import { BUNDLE_PARAMETERS, loadBundle, saveCodeCaches } from "../src/cli/bundles.js";
import { jsonSchemas } from "../src/frontends/json-schemas.js";
import { inPackage } from "../src/package-root.js";
import { writeThirdPartyNotices } from "./third-party-notices.js";

/** Each of these is a bundle of its own, so that a command reads only what it uses. */
const BUNDLES = {
  main: "src/cli/main.ts",
  "check-transforms": "src/check/transforms/check-transforms.ts",
  "compile-flow": "src/frontends/relayflows/typescript/compile-flow.ts",
  "language-server": "src/lsp/language-server.ts",
  "read-module": "src/extensions/read-module.ts",
  generate: "src/codegen/generate.ts",
  "github-actions": "src/codegen/github-actions/github-actions.ts",
  library: "src/library/library.ts",
  prettify: "src/codegen/program/prettify.ts",
  "run-page": "src/inspect/run-page.ts",
};

const NODE: BuildOptions = {
  absWorkingDir: inPackage(),
  bundle: true,
  platform: "node",
  target: "node20",
  format: "cjs",
  logLevel: "error",
  // Its UMD build hides its imports from a bundler.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
};

const lazyBundles: Plugin = {
  name: "lazy-bundles",
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`/(${Object.keys(BUNDLES).join("|")})\\.js$`) }, ({ path, kind }) =>
      kind === "dynamic-import" ? { path: path.replace(/^.*\/|\.js$/g, ""), namespace: "bundle" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "bundle" }, ({ path }) => ({
      contents: `module.exports = loadBundle(__dirname + "/${path}.bundle");`,
    }));
    bundler.onLoad({ filter: /src\/import-module\.ts$/ }, () => ({
      contents: "export const importModule = nativeImport;",
    }));
    // json-schema-to-typescript loads Prettier even when it is told not to format.
    bundler.onResolve({ filter: /^prettier$/ }, ({ path }) => ({ path, namespace: "unused" }));
    bundler.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "" }));
    // ts-morph only prints here, and never opens the 3 MB of TypeScript's libraries that it carries.
    bundler.onLoad({ filter: /ts-morph-common\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/^const libFiles = \[\{[\s\S]*?^ *\}\];$/m, "const libFiles = [];"),
    }));
  },
};

async function bundleCommand(): Promise<void> {
  const { metafile } = await build({
    ...NODE,
    metafile: true,
    entryPoints: BUNDLES,
    outdir: "dist",
    outExtension: { ".js": ".bundle" },
    external: ["esbuild"],
    minifyWhitespace: true,
    minifySyntax: true,
    legalComments: "external",
    // A `vm.Script` cannot `import()`.
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "bundleUrl" },
    banner: { js: `(function (${BUNDLE_PARAMETERS}) {` },
    footer: { js: "})" },
    plugins: [lazyBundles],
  });
  writeThirdPartyNotices(metafile);
  await build({
    ...NODE,
    entryPoints: ["src/cli/bin.ts"],
    outfile: "dist/wfc.cjs",
    banner: { js: "#!/usr/bin/env node" },
  });
  chmodSync(inPackage("dist", "wfc.cjs"), 0o755);
}

async function bundleLibrary(): Promise<void> {
  await build({ ...NODE, format: "esm", entryPoints: ["src/library/index.ts"], outfile: "dist/index.js" });
  const declarations = readFileSync(inPackage("src", "library", "api.ts"), "utf8");
  writeFileSync(inPackage("dist", "index.d.ts"), declarations.replaceAll("../../runtime-lib/", "./runtime-lib/"));
}

/** What Node 20 has, as one file. Without comments TypeScript parses it in a fraction of the time. */
function writeJavaScriptLibrary(): void {
  const texts = new Map<string, string>();
  const add = (name: string) => {
    if (texts.has(name)) return;
    const text = readFileSync(join(dirname(compilerPath()), `lib.${name}.d.ts`), "utf8");
    texts.set(name, text.replace(/\/\*[\s\S]*?\*\/|^\s*\/\/.*$/gm, "").replace(/\n\s+/g, "\n"));
    for (const [, referenced = ""] of text.matchAll(/<reference lib="([^"]+)"/g)) add(referenced);
  };
  add("es2023");
  // Two of the files are modules that declare globals.
  const asScript = (text: string) =>
    text.replace(/^export \{\};$/m, "").replace(/^declare global \{([\s\S]*)\}\s*$/m, "$1");
  writeFileSync(inPackage("dist", LIBRARY_FILE), [...texts.values()].map(asScript).join(""));
}

function writeJsonSchemas(): void {
  mkdirSync(inPackage("dist", "schemas"));
  for (const [name, text] of jsonSchemas()) writeFileSync(inPackage("dist", "schemas", `${name}.json`), `${text}\n`);
}

/** The script and the style that `wfc inspect-run` puts into its page. */
async function bundleRunPage(): Promise<void> {
  await build({
    absWorkingDir: inPackage(),
    entryPoints: ["main.ts", "style.css"].map((file) => ({ in: `src/inspect/client/${file}`, out: "run-page" })),
    outdir: "dist",
    bundle: true,
    minify: true,
    logLevel: "error",
  });
}

async function warmCodeCaches(): Promise<void> {
  const { main } = loadBundle(inPackage("dist", "main.bundle")) as typeof import("../src/cli/main.js");
  const scratch = mkdtempSync(join(tmpdir(), "wfc-build-"));
  try {
    const code = await main(["build", inPackage("scripts", "warm-up.md"), "-o", join(scratch, "warm-up.mjs")]);
    if (code !== 0 || (await main(["check", inPackage("examples")])) !== 0)
      throw new Error("The built wfc does not work.");
    const library = loadBundle(inPackage("dist", "library.bundle")) as typeof import("../src/library/library.js");
    await library.check(inPackage("examples"));
  } finally {
    rmSync(scratch, { recursive: true });
  }
  loadBundle(inPackage("dist", "language-server.bundle"));
  saveCodeCaches();
}

rmSync(inPackage("dist"), { recursive: true, force: true });
execFileSync(compilerPath(), ["--project", inPackage("runtime-lib", "tsconfig.json")], { stdio: "inherit" });
writeJavaScriptLibrary();
writeJsonSchemas();
await bundleRunPage();
await bundleCommand();
await bundleLibrary();
await warmCodeCaches();
