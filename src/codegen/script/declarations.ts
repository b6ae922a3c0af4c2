import { readFileSync } from "node:fs";
import { inPackage } from "../../package-root.js";
import { declareTypes } from "../program/interfaces.js";
import { BANNER, RUNTIME_MODULE } from "../program/preamble.js";
import type { Program } from "../program/program.js";

/** The script's `.d.mts`. Like the script, it needs nothing installed. */
export async function scriptDeclarations({ publicTypes }: Program): Promise<string> {
  const { inputs, outputs } = publicTypes;
  const isOptional = inputs.kind === "object" && [...inputs.fields.values()].every((field) => field.optional);
  const types = await declareTypes(
    new Map([
      ["Inputs", inputs],
      ["Outputs", outputs],
    ]),
  );
  return declareRun(types, isOptional);
}

/** `types` declares `Inputs` and `Outputs`. */
export async function declareRun(types: string, isOptional: boolean): Promise<string> {
  const api = readFileSync(inPackage("dist", "runtime-lib", "api.d.ts"), "utf8");
  const run = [
    "/** Starts or continues a run. Rejects if the run is refused before any step, as for bad inputs. */",
    `export function run(inputs${isOptional ? "?" : ""}: Inputs, options?: RunOptions): Promise<RunResult<Outputs>>;`,
    "export function run(inputs: undefined, options: RunOptions & { resume: string | true }): Promise<RunResult<Outputs>>;",
  ];
  const { prettify } = await import("../program/prettify.js");
  return prettify([BANNER, types, "export type Untyped = any;", api.trim(), run.join("\n")].join("\n\n"));
}

export function validatorDeclarations({ validators }: Program): string {
  const lines = validators.map(({ name }) => `export declare const ${name}: Validator;`);
  return `${[BANNER, `import type { Validator } from "${RUNTIME_MODULE}";`, ...lines].join("\n")}\n`;
}
