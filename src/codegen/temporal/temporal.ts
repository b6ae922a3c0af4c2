import { existsSync, readdirSync, statSync } from "node:fs";
import type { Target } from "../target.js";
import { checkForTemporal } from "./check.js";

export const temporal: Target = {
  defaultOutput: (stem) => `${stem}-temporal`,

  refuse(out, { dts }) {
    if (dts) return "--dts is for a script, and not for --target temporal.";
    if (!existsSync(out)) return undefined;
    if (!statSync(out).isDirectory()) return `The output must be a folder, but ${out} is a file.`;
    // The project has a package.json, which must not take the place of the user's own.
    const names = readdirSync(out);
    return names.includes("package.json") && !names.includes("workflows.mjs")
      ? `${out} is another project. Choose a folder of its own for the output.`
      : undefined;
  },

  check: checkForTemporal,

  async files(subject, out) {
    if ("authored" in subject) throw new Error("A flow reached the Temporal target.");
    const { generateProject } = await import("./project.js");
    return generateProject(subject.workflow, subject.analyses, out);
  },
};
