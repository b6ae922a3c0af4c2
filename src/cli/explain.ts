import { CATALOGUE, isCode } from "../diagnostics/catalogue/index.js";
import { suggest } from "../diagnostics/define.js";
import { explain as explainCode } from "../diagnostics/explain.js";
import { UsageError } from "../support/usage-error.js";
import { EXIT, print } from "./output.js";

export function explain(code: string | undefined): number {
  const codes = Object.keys(CATALOGUE).sort();
  if (code !== undefined && !isCode(code))
    throw new UsageError(`There is no diagnostic ${code}. ${suggest(code, codes)}`);
  print(
    code === undefined
      ? codes.join("\n")
      : explainCode(code)
          .replace(/^### /, "")
          .replace(/^````\w+\n([\s\S]*?)\n````$/gm, (_, file: string) => file.replace(/^/gm, "    ")),
  );
  return EXIT.success;
}
