// Keeps what an MCP call never uses out of the start of its script.
// The tests run both transports with these edits, and so catch a release that they no longer fit.
import { readFile } from "node:fs/promises";
import type { Plugin } from "esbuild";

const inSdk = (file: string) => new RegExp(`/@modelcontextprotocol/sdk/dist/esm/${file}\\.js$`);

/** The transport only sets lower-case names in `Headers`, and the first use of the real one loads all of `fetch`. */
const PLAIN_HEADERS = "class Headers extends Map { constructor(fields) { super(Object.entries(fields)); } }";

const ON_FIRST_USE = `
  function onFirstUse(make) {
    let made;
    return new Proxy({}, { get: (_, key) => (made ??= make())[key], has: (_, key) => key in (made ??= make()) });
  }
`;

/** As it loads, the SDK makes a schema for each message of the protocol, which takes as long as Node's own start. */
const withLazySchemas = (code: string) =>
  ON_FIRST_USE +
  code.replace(/^((?:export )?const \w+Schema = )([\s\S]*?);$(?!\n[ })])/gm, "$1/* @__PURE__ */ onFirstUse(() => $2);");

export const slimMcp: Plugin = {
  name: "slim-mcp",
  setup(bundler) {
    // A step has validators of its own, and the client is never asked to use this one.
    bundler.onLoad({ filter: inSdk("validation/ajv-provider") }, () => ({
      contents: "export class AjvJsonSchemaValidator {}",
    }));
    // OAuth takes a provider, which the transport is never given.
    bundler.onLoad({ filter: inSdk("client/auth") }, () => ({
      contents: "export let auth, extractWWWAuthenticateParams; export class UnauthorizedError extends Error {}",
    }));
    bundler.onLoad({ filter: inSdk("types") }, async ({ path }) => ({
      contents: withLazySchemas(await readFile(path, "utf8")),
    }));
    bundler.onLoad({ filter: inSdk("(client/streamableHttp|shared/transport)") }, async ({ path }) => ({
      contents: PLAIN_HEADERS + (await readFile(path, "utf8")),
    }));
  },
};
