// What a library takes by itself for a workload.
import { buildSync } from "esbuild";
import { inPackage } from "../../src/package-root.js";
import { compilerPath } from "../../src/typescript/compiler.js";
import { cold } from "../harness/jobs.js";
import type { Reference } from "../harness/row.js";
import type { Sized } from "../workloads/workload.js";

const PARSE = `import { readFileSync } from "node:fs";
import { parseDocument } from "./node_modules/yaml/browser/index.js";
console.log(parseDocument(readFileSync(process.argv[2], "utf8"), { uniqueKeys: false }).errors.length, "errors");`;

/** From the same build of the library as wfc, but with its generators. */
function parser(): string {
  const stdin = { contents: PARSE, resolveDir: inPackage() };
  return buildSync({ stdin, bundle: true, platform: "node", write: false }).outputFiles[0]?.text ?? "";
}

const withFiles =
  (make: Sized, more: (file: string) => Record<string, string>): Sized =>
  (size) => {
    const workload = make(size);
    return { ...workload, files: { ...workload.files, ...more(workload.file) } };
  };

export const yamlAlone = (make: Sized): Reference => ({
  name: "`yaml` alone",
  job: cold(
    withFiles(make, () => ({ "parse.cjs": parser() })),
    ({ file }) => ({ args: ["parse.cjs", file], expect: /^0 errors/ }),
  ),
});

function tsconfigFor(file: string): string {
  const paths = { "@relayflows/surface": [inPackage("dist", "runtime-lib", "flow", "surface.d.ts")] };
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, lib: ["esnext"], types: [], paths };
  return JSON.stringify({ compilerOptions, files: [file] });
}

export const typescriptAlone = (make: Sized): Reference => ({
  name: "`tsc` alone",
  job: cold(
    withFiles(make, (file) => ({ "tsconfig.json": tsconfigFor(file) })),
    () => ({ program: compilerPath(), args: [], expect: /^$/ }),
  ),
});
