import { suggest } from "../diagnostics/define.js";
import { jsonSchemas } from "../frontends/json-schemas.js";
import { Workspace } from "../lsp/workspace.js";
import type { CompileOptions } from "../pipeline/compile.js";
import { UsageError } from "../support/usage-error.js";
import { EXIT, print } from "./output.js";

export async function serveEditor({ runtime }: Pick<CompileOptions, "runtime">): Promise<number> {
  const { serve } = await import("../lsp/language-server.js");
  return serve((listener) => new Workspace(listener, { runtime }));
}

export function printSchema(name: string | undefined): number {
  const schemas = jsonSchemas();
  const text = name === undefined ? [...schemas.keys()].join("\n") : schemas.get(name);
  if (text === undefined)
    throw new UsageError(`No schema is named \`${name}\`. ${suggest(name ?? "", schemas.keys())}`);
  print(text);
  return EXIT.success;
}
