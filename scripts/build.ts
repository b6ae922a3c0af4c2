// Builds dist/: the runtime that scripts are bundled from, and the `wfc` command.

import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { jsonSchemas } from "../src/frontends/json-schemas.js";
import { inPackage } from "../src/package-root.js";
import { compilerPath, LIBRARY_FILE } from "../src/typescript/compiler.js";
import { FOR_NODE, writeChunks } from "./chunks.js";

async function bundleCommand(): Promise<void> {
  await build({
    ...FOR_NODE,
    // Node starts a CommonJS file sooner than an ES module.
    format: "cjs",
    entryPoints: ["src/cli/bin.ts"],
    outfile: "dist/wfc.cjs",
    define: { "import.meta.url": "ownUrl" },
    banner: { js: '#!/usr/bin/env node\nconst ownUrl = require("node:url").pathToFileURL(__filename);' },
  });
  chmodSync(inPackage("dist", "wfc.cjs"), 0o755);
}

async function bundleLibrary(): Promise<void> {
  await build({ ...FOR_NODE, format: "esm", entryPoints: ["src/library/index.ts"], outfile: "dist/index.js" });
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

/** In a process of its own, with no loader's flags: V8 refuses a cache that was made under others. */
async function warmCodeCaches(): Promise<void> {
  const outfile = inPackage("dist", "warm-up.mjs");
  await build({ ...FOR_NODE, format: "esm", entryPoints: ["scripts/warm-up.ts"], outfile });
  execFileSync(process.execPath, [outfile], { stdio: "pipe" });
  rmSync(outfile);
}

rmSync(inPackage("dist"), { recursive: true, force: true });
execFileSync(compilerPath(), ["--project", inPackage("runtime-lib", "tsconfig.json")], { stdio: "inherit" });
writeJavaScriptLibrary();
writeJsonSchemas();
await bundleRunPage();
await writeChunks();
await bundleCommand();
await bundleLibrary();
await warmCodeCaches();
