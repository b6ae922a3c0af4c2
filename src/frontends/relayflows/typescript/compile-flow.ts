// A `*.flow.ts` file is a program already, so it does not pass through the IR: it is checked, and bundled with the runtime.
import type { OutputFile } from "../../../codegen/generate.js";
import { startOf } from "../../../ir/source.js";
import type { Loader } from "../../loader.js";
import { programOf } from "./entry.js";
import { Findings } from "./findings.js";
import { bundleAlone } from "./imports.js";
import { readFlow, withChildren } from "./read.js";

/** Checks a flow, and gives its files if there is a `target` and no error. None of its code is run. */
export async function compileFlow(
  path: string,
  loader: Loader,
  target?: { out: string; dts?: boolean },
): Promise<OutputFile[] | undefined> {
  const { diagnostics } = loader;
  const findings = new Findings(diagnostics, target !== undefined);
  const root = readFlow(path, loader, findings);
  if (!root) return undefined;
  const code = await Promise.all(withChildren(root).map(({ source }) => bundleAlone(source, findings)));
  if (target && /\.m?ts$/i.test(target.out)) {
    diagnostics.add("cannot-build", startOf(root.source), {
      what: "a TypeScript program from a flow, which is one already",
      help: "Name an output that ends in `.mjs`.",
    });
  }
  if (!target || diagnostics.hasErrors) return undefined;
  const { generateAuthored, priceOf } = await import("../../../codegen/generate.js");
  return generateAuthored(programOf(root, code.join("\n"), priceOf), target.out, target);
}
