// A `*.flow.ts` file is a program already, so it has no IR: it is checked, and bundled with the runtime.
import { startOf } from "../../../ir/source.js";
import type { Loader } from "../../loader.js";
import { programOf } from "./entry.js";
import { Findings } from "./findings.js";
import { bundleAlone } from "./imports.js";
import { readFlow, withChildren } from "./read.js";

/** Checks a flow, and gives its program if it is to be built and has no error. None of its code is run. */
export async function compileFlow(path: string, loader: Loader, isBuilding: boolean) {
  const { diagnostics } = loader;
  const findings = new Findings(diagnostics, isBuilding);
  const root = readFlow(path, loader, findings);
  if (!root) return undefined;
  const code = await Promise.all(withChildren(root).map(({ source }) => bundleAlone(source, findings, loader.files)));
  if (!isBuilding || diagnostics.hasErrors) return undefined;
  const { priceOf } = await import("../../../builtins/prices.js");
  return { start: startOf(root.source), authored: programOf(root, code.join("\n"), priceOf) };
}
