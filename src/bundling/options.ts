import type { BuildOptions } from "esbuild";

/** Nothing here may depend on where or when the build happens. */
export const COMMON = {
  bundle: true,
  write: false,
  platform: "node",
  target: "node20",
  minify: true,
  legalComments: "eof",
  logLevel: "silent",
  tsconfigRaw: {},
  mainFields: ["module", "main"],
} satisfies BuildOptions;

/** An author's own modules may `await` at the top level, and their packages are resolved as Node would. */
export const AUTHORED_CODE = { ...COMMON, format: "esm", mainFields: ["main"] } satisfies BuildOptions;
