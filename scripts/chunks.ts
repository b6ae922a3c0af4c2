// Splits the compiler into chunks at each `import()`, so that a command reads only what it uses, and nothing twice.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { type BuildOptions, build, type Plugin, transform } from "esbuild";
import { CHUNK_EXTENSION, CHUNK_PARAMETERS } from "../src/cache/chunks.js";
import { BUILD_ID, chunkPath } from "../src/cache/code.js";
import { inPackage } from "../src/package-root.js";
import { eagerYaml } from "./eager-yaml.js";
import { asFunctionBody } from "./module-as-function.js";
import { writeThirdPartyNotices } from "./third-party-notices.js";

export const FOR_NODE = {
  absWorkingDir: inPackage(),
  bundle: true,
  platform: "node",
  target: "node20",
  logLevel: "error",
} satisfies BuildOptions;

const substitutions: Plugin = {
  name: "substitutions",
  setup(bundler) {
    bundler.onLoad({ filter: /src\/support\/import-module\.ts$/ }, () => ({
      contents: "export const importModule = nativeImport;",
    }));
    // json-schema-to-typescript loads Prettier even when it is told not to format.
    bundler.onResolve({ filter: /^prettier$/ }, ({ path }) => ({ path, namespace: "unused" }));
    // commander wants this for subcommands that are programs, and loading it takes a fifth as long as starting Node.
    bundler.onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      importer.includes("/node_modules/commander/") ? { path, namespace: "unused" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "" }));
    // ts-morph only prints here, and never opens the 3 MB of TypeScript's libraries that it carries.
    bundler.onLoad({ filter: /ts-morph-common\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/^const libFiles = \[\{[\s\S]*?^ *\}\];$/m, "const libFiles = [];"),
    }));
  },
};

export async function writeChunks(): Promise<void> {
  const { outputFiles, metafile } = await build({
    ...FOR_NODE,
    metafile: true,
    entryPoints: { main: "src/cli/main.ts", library: "src/library/library.ts" },
    format: "esm",
    splitting: true,
    outdir: chunkPath(""),
    outExtension: { ".js": CHUNK_EXTENSION },
    write: false,
    external: ["esbuild"],
    alias: {
      // Its UMD build hides its imports from a bundler.
      "jsonc-parser": "jsonc-parser/lib/esm/main.js",
      // Its build for Node asks the environment, at every token, whether to log it.
      yaml: "./node_modules/yaml/browser/index.js",
    },
    minifySyntax: true,
    legalComments: "external",
    define: { "import.meta.url": "loaderUrl", "import.meta.resolve": "undefined" },
    plugins: [substitutions, eagerYaml],
  });
  writeThirdPartyNotices(metafile);
  mkdirSync(chunkPath(""));
  const texts = await Promise.all(
    outputFiles.map(async ({ path, text }) => {
      const written = path.endsWith(CHUNK_EXTENSION) ? await asFunction(text) : text;
      writeFileSync(chunkPath(basename(path)), written);
      return written;
    }),
  );
  writeFileSync(BUILD_ID, createHash("sha256").update(texts.join("")).digest("hex").slice(0, 16));
}

async function asFunction(chunk: string): Promise<string> {
  const { code } = await transform(asFunctionBody(chunk), {
    target: FOR_NODE.target,
    minifyWhitespace: true,
    // A `vm.Script` cannot `import()`.
    supported: { "dynamic-import": false },
  });
  return `(function (${CHUNK_PARAMETERS}) {\n${code}})`;
}
