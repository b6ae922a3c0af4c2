// Keeps a schema compiler, and Node's `fetch`, out of the start of a script that calls an MCP server.
// The tests run both transports with these edits, and so catch a release that they no longer fit.
import { readFile } from "node:fs/promises";
import type { Plugin } from "esbuild";

const inSdk = (file: string) => new RegExp(`/@modelcontextprotocol/sdk/dist/esm/${file}\\.js$`);

/** The transport only sets lower-case names in `Headers`, and the first use of the real one loads all of `fetch`. */
const PLAIN_HEADERS = "class Headers extends Map { constructor(fields) { super(Object.entries(fields)); } }";

export const slimMcp: Plugin = {
  name: "slim-mcp",
  setup(bundler) {
    // A step has validators of its own, and the client is never asked to use this one.
    bundler.onLoad({ filter: inSdk("validation/ajv-provider") }, () => ({
      contents: "export class AjvJsonSchemaValidator {}",
    }));
    bundler.onLoad({ filter: inSdk("(client/streamableHttp|shared/transport)") }, async ({ path }) => ({
      contents: PLAIN_HEADERS + (await readFile(path, "utf8")),
    }));
  },
};
