import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Node } from "typescript/ast";
import { createFileSystem } from "typescript/fs";
import { API, type Checker, NodeBuilderFlags, type Program, type Type } from "typescript/sync";
import { inPackage } from "../package-root.js";
import { startingGoProgram } from "../support/go-programs.js";
import { LOOSE_LIBRARY } from "./looseness.js";

/** Where the build puts the declarations of JavaScript's built-ins, in one file and without comments. */
export const LIBRARY_FILE = "javascript.d.ts.txt";

/** TypeScript's own package cannot find its compiler from inside a bundle. */
export function compilerPath(): string {
  const typescript = packageFolder("typescript", import.meta.url);
  const native = packageFolder(
    `@typescript/typescript-${process.platform}-${process.arch}`,
    join(typescript, "package.json"),
  );
  return join(native, "lib", "tsc");
}

/**
 * `require.resolve` would load Node's ES module resolver, which takes milliseconds that a short check does
 * not have.
 */
function packageFolder(name: string, from: string): string {
  const folders = createRequire(from).resolve.paths(name) ?? [];
  const found = folders.map((folder) => join(folder, name)).find((folder) => existsSync(folder));
  if (!found)
    throw new Error(`The package ${name} is not installed. Install wfc again, with its optional dependencies.`);
  return realpathSync.native(found);
}

const OPTIONS = {
  strict: false,
  allowJs: true,
  noLib: true,
  types: [],
  skipLibCheck: true,
  noEmit: true,
  noErrorTruncation: true,
};

let running: API | undefined;

/** One compiler process serves all files. It does not keep Node alive, and ends with it. */
export function startCompiler(): API {
  running ??= startingGoProgram(() => new API({ cwd: "/", tsserverPath: compilerPath() }));
  return running;
}

/** Compiles `files`, which exist only in memory, and lets `inspect` ask about them. */
export function withProgram<T>(files: [name: string, text: string][], inspect: (program: Program, api: API) => T): T {
  const api = startCompiler();
  const all: typeof files = [
    ["/javascript.d.ts", readFileSync(inPackage("dist", LIBRARY_FILE), "utf8")],
    ["/loose.d.ts", LOOSE_LIBRARY],
    ...files,
  ];
  const snapshot = api.createSnapshot({
    fileSystem: createFileSystem(all),
    createPrograms: [{ rootFiles: all.map(([name]) => name), compilerOptions: OPTIONS }],
  });
  try {
    return inspect(snapshot.operation.createdPrograms[0], api);
  } finally {
    snapshot.dispose();
  }
}

const TYPES_PER_REQUEST = 4;

/**
 * Gives a function that spells out each of `types`, which it is to be asked for in order. They are fetched a few
 * at a time: each request takes a while, but a type that doubles from step to step must be noticed early.
 */
export function speller(
  api: API,
  checker: Checker,
  types: (Type | undefined)[],
): (type: Type | undefined) => Node | undefined {
  const pending = [...new Set(types)].filter((type) => type !== undefined);
  const nodes = new Map<Type | undefined, Node | undefined>([[undefined, undefined]]);
  const flags = NodeBuilderFlags.NoTruncation | NodeBuilderFlags.InTypeAlias;
  return (wanted) => {
    if (!nodes.has(wanted)) {
      const some = pending.splice(0, TYPES_PER_REQUEST);
      const spelt = api.batch(...some.map((type) => checker.typeToTypeNode.gen(type, undefined, flags)));
      for (const [index, type] of some.entries()) nodes.set(type, spelt[index]);
    }
    return nodes.get(wanted);
  };
}
