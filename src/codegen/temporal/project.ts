// A worker project: one program, bundled for Temporal's sandbox, for the activities and for the client.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { WORKFLOW_TYPE } from "../../../runtime-lib/temporal/protocol.js";
import { VALIDATORS_MODULE } from "../../bundling/in-memory.js";
import type { Analyses } from "../../check/analysis.js";
import type { Workflow } from "../../ir/workflow.js";
import { inPackage } from "../../package-root.js";
import { BANNER } from "../program/preamble.js";
import { writeProgram } from "../program/program.js";
import type { OutputFile } from "../target.js";
import { compileValidators } from "../validators.js";
import { BUILD, bundleForNode, bundleForSandbox, hostModule } from "./bundle.js";
import { factsOf } from "./facts.js";

const REQUIRE =
  'import { createRequire as wfcCreateRequire } from "node:module";\nconst require = wfcCreateRequire(import.meta.url);';

export async function generateProject(workflow: Workflow, analyses: Analyses, out: string): Promise<OutputFile[]> {
  const program = await writeProgram(workflow, analyses, VALIDATORS_MODULE, { hasReferences: true });
  const sources = {
    program,
    validators: compileValidators(program.validators),
    facts: factsOf(workflow, analyses, program),
  };
  const [workflows, worker, client] = await Promise.all([
    bundleForSandbox(
      sources,
      `import { workflowOf } from ${hostModule("workflow/run")}; export const ${WORKFLOW_TYPE} = workflowOf(program);`,
    ),
    bundleForNode(
      sources,
      `import { startWorker } from ${hostModule("worker/main")}; startWorker(program, new URL("workflows.mjs", import.meta.url));`,
    ),
    bundleForNode(sources, `import { startClient } from ${hostModule("client")}; startClient(program);`),
  ]);
  const build = createHash("sha256").update(workflows).update(worker).digest("hex").slice(0, 12);
  const head = `${BANNER}\nconst ${BUILD} = "${build}";`;
  const command = (code: string) => ["#!/usr/bin/env node", head, REQUIRE, code].join("\n");
  const files = {
    "package.json": `${JSON.stringify(manifest(), null, 2)}\n`,
    "workflows.mjs": `${head}\n${workflows}`,
    "worker.mjs": command(worker),
    "client.mjs": command(client),
  };
  return Object.entries(files).map(([name, text]) => ({ path: join(out, name), text }));
}

/** It asks for the very versions of Temporal's SDK that wfc is tested with. */
function manifest(): object {
  const { engines, devDependencies }: Record<string, object> = JSON.parse(
    readFileSync(inPackage("package.json"), "utf8"),
  );
  const dependencies = Object.entries(devDependencies ?? {}).filter(([name]) => name.startsWith("@temporalio/"));
  return {
    private: true,
    type: "module",
    engines,
    scripts: { start: "node worker.mjs" },
    dependencies: Object.fromEntries(dependencies),
  };
}
