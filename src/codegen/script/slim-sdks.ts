// Keeps what a model step never runs out of its script, which halves both its size and its start-up time.
// The tests run every provider's SDK with these edits, and so catch a release that they no longer fit.
import { readFile } from "node:fs/promises";
import type { Plugin } from "esbuild";
import { inMemory } from "../../bundling/in-memory.js";

const SDK_ENTRY = /[\\/]node_modules[\\/](ai|@ai-sdk[\\/][\w-]+)[\\/]dist[\\/]index\.mjs$/;

/** esbuild can drop unused parts of a namespace import, but not of zod's `z` object, which holds 50 locales. */
const withZodNamespace = (code: string) =>
  code.replace(
    /^import \{ z(?: as (\w+))? \} from "zod(?:\/v4)?";$/gm,
    (_, name = "z") => `import * as ${name} from "zod/v4";`,
  );

/** `ai` imports the gateway for models that are given as strings, which wfc never does. */
const withoutGateway = (code: string) => code.replaceAll('from "@ai-sdk/gateway";', 'from "wfc:no-gateway";');

/** The SDKs can convert a schema of zod 3. Their own are of zod 4, and wfc gives them JSON Schemas. */
const withoutZod3 = (code: string) => code.replaceAll('from "zod/v3";', 'from "wfc:no-zod-3";');

const NO_GATEWAY = `
  export const gateway = undefined, createGateway = undefined;
  export class GatewayError { static isInstance = () => false; }
  export const GatewayAuthenticationError = GatewayError;
`;

/** The SDKs only keep lower-case names in `Headers`, and the first use of the real one loads all of Node's `fetch`. */
const PLAIN_HEADERS = `
  class Headers extends Map {
    constructor(fields = {}) { super(Symbol.iterator in fields ? fields : Object.entries(fields)); }
  }
`;

export const slimSdks: Plugin = {
  name: "slim-sdks",
  setup(bundler) {
    bundler.onLoad({ filter: SDK_ENTRY }, async ({ path }) => {
      const code = withZodNamespace(await readFile(path, "utf8"));
      const name = SDK_ENTRY.exec(path)?.[1] ?? "";
      if (name === "ai") return { contents: withoutGateway(code) };
      return { contents: name.endsWith("provider-utils") ? PLAIN_HEADERS + withoutZod3(code) : code };
    });
    // zod takes English by itself, so its other 60 languages need not even be read.
    bundler.onLoad({ filter: /[\\/]zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({ contents: "export {};" }));
    inMemory({ "wfc:no-gateway": NO_GATEWAY, "wfc:no-zod-3": "export let ZodFirstPartyTypeKind;" }).setup(bundler);
  },
};
