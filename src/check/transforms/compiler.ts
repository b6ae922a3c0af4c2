import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { createFileSystem } from "typescript/fs";
import { API, type Program } from "typescript/sync";
import { inPackage } from "../../package-root.js";
import { LOOSE_LIBRARY } from "./looseness.js";

/** Where the build puts the declarations of JavaScript's built-ins, in one file and without comments. */
export const LIBRARY_FILE = "javascript.d.ts.txt";

/** TypeScript's own package cannot find its compiler from inside a bundle. */
export function compilerPath(): string {
  const typescript = createRequire(import.meta.url).resolve("typescript/package.json");
  const native = createRequire(typescript).resolve(
    `@typescript/typescript-${process.platform}-${process.arch}/package.json`,
  );
  return join(dirname(native), "lib", "tsc");
}

/** Compiles `files`, which exist only in memory, and lets `inspect` ask about them. */
export function withProgram<T>(files: [name: string, text: string][], inspect: (program: Program, api: API) => T): T {
  const api = new API({ cwd: "/", tsserverPath: compilerPath() });
  try {
    const all: typeof files = [
      ["/javascript.d.ts", readFileSync(inPackage("dist", LIBRARY_FILE), "utf8")],
      ["/loose.d.ts", LOOSE_LIBRARY],
      ...files,
    ];
    const compilerOptions = {
      strict: false,
      allowJs: true,
      noLib: true,
      types: [],
      skipLibCheck: true,
      noEmit: true,
      noErrorTruncation: true,
    };
    const snapshot = api.createSnapshot({
      fileSystem: createFileSystem(all),
      createPrograms: [{ rootFiles: all.map(([name]) => name), compilerOptions }],
    });
    return inspect(snapshot.operation.createdPrograms[0], api);
  } finally {
    api.close();
  }
}
