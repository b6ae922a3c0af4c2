// Builds in the test's own process, which is several times quicker than starting wfc for each workflow.
import { symlinkSync } from "node:fs";
import { execa } from "execa";
import { expect } from "vitest";
import { inPackage } from "../../src/package-root.js";
import { type BuildFileOptions, buildFile } from "../../src/pipeline/compile.js";
import { compilerPath } from "../../src/typescript/compiler.js";
import { Project, skill } from "./project.js";

/** Builds `file` into `out`. It must have no errors. */
export async function compile(project: Project, file = "skill.md", out = "skill.mjs", options?: BuildFileOptions) {
  const { files } = await buildFile(project.at(file), project.at(out), options);
  if (!files) expect.fail(`${(await project.wfc("check", file)).stderr}\n${project.read(file)}`);
  for (const { path, text } of files) project.write(path, text);
}

/** A project that holds `skill.md` and its script. */
export async function compiled(frontmatter: string, workflow: string, files: Record<string, string> = {}) {
  const project = new Project({ "skill.md": skill(frontmatter, workflow), ...files });
  await compile(project);
  return project;
}

/** What `tsc --strict` says of the project's TypeScript files, with wfc installed beside them. */
export async function typeErrors(project: Project, { installed = true } = {}): Promise<string> {
  project.write("package.json", '{ "type": "module" }');
  const compilerOptions = { strict: true, noEmit: true, module: "nodenext", target: "es2023", skipLibCheck: installed };
  const node = { types: ["node"], typeRoots: [inPackage("node_modules", "@types")] };
  project.write("tsconfig.json", JSON.stringify({ compilerOptions: { ...compilerOptions, ...(installed && node) } }));
  if (installed) install(project);
  const { stdout, exitCode } = await execa(compilerPath(), ["--pretty", "false"], { cwd: project.dir, reject: false });
  return exitCode === 0 ? "" : stdout || `tsc exited with ${exitCode}`;
}

/** Makes `wfc/runtime` importable in the project. */
export function install(project: Project): void {
  project.write("node_modules/.keep", "");
  symlinkSync(inPackage(), project.at("node_modules/wfc"));
}
