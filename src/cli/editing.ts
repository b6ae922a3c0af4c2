import { suggest } from "../diagnostics/define.js";
import { jsonSchemas } from "../frontends/json-schemas.js";
import { serve } from "../lsp/language-server.js";
import type { CompileOptions } from "../pipeline/compile.js";
import { UsageError } from "../support/usage-error.js";
import { EXIT, print } from "./output.js";

export const serveEditor = ({ runtime }: CompileOptions): Promise<never> => serve({ runtime });

export function printSchema(name: string | undefined): number {
  const schemas = jsonSchemas();
  const text = name === undefined ? [...schemas.keys()].join("\n") : schemas.get(name);
  if (text === undefined)
    throw new UsageError(`No schema is named \`${name}\`. ${suggest(name ?? "", schemas.keys())}`);
  print(text);
  return EXIT.success;
}
