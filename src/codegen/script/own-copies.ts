import { dirname } from "node:path";
import type { Plugin } from "esbuild";
import { inPackage } from "../../package-root.js";

const IN_SDK = /\/node_modules\/(ai|@ai-sdk|@modelcontextprotocol|zod-to-json-schema)\//;

/**
 * Gives all SDKs the same copy of what they share, so that a script does not depend on how wfc was installed.
 * They would take the user's zod, which is their peer, and each a patch release of its own of the AI SDK's base.
 */
export const ownCopies: Plugin = {
  name: "own-copies",
  setup(bundler) {
    const find = (path: string, resolveDir = inPackage()) =>
      bundler.resolve(path, { kind: "import-statement", resolveDir });
    bundler.onResolve({ filter: /^zod($|\/)/ }, ({ path, importer }) =>
      IN_SDK.test(importer) ? find(path) : undefined,
    );
    bundler.onResolve({ filter: /^@ai-sdk\/provider(-utils)?$/ }, async ({ path, importer }) =>
      IN_SDK.test(importer) ? find(path, dirname((await find("ai")).path)) : undefined,
    );
  },
};
