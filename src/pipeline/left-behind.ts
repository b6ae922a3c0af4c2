// What a conversion does not take along, though the result does all that the workflow did.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { Diagnostics } from "../diagnostics/diagnostics.js";
import { findRegistry, syncedFileOf } from "../extensions/entries.js";
import type { Name } from "../ir/source.js";
import { allSteps } from "../ir/walk.js";
import type { Workflow } from "../ir/workflow.js";
import { realPath } from "../support/real-path.js";

/** Each key is reported once. Called workflows stay where they are, with all their keys. */
export function reportIdleKeys({ span: { source } }: Workflow, keys: Name[], diagnostics: Diagnostics): void {
  const reported = new Set<string>();
  for (const { text, span } of keys) {
    if (span.source !== source || reported.has(text)) continue;
    reported.add(text);
    diagnostics.add("left-behind", span, {
      message: `The result has no \`${text}\`, and runs the same without it.`,
      help: "Add it again if a person or another tool reads it.",
    });
  }
}

/** These files are found by a workflow's place and name, so it has no path to them that could be rewritten. */
export function reportToolSchemas(workflow: Workflow, out: string, diagnostics: Diagnostics): void {
  const [tool] = allSteps(workflow).flatMap((step) => (step.kind === "tool" && step.tool.binding ? step.tool : []));
  if (!tool) return;
  const report = (schemas: string, help: string) =>
    diagnostics.add("left-behind", tool.span, {
      message: `The result will not find the schemas in \`${schemas}\`.`,
      help,
    });
  const { path } = workflow.span.source;
  const [synced, syncedThere] = [syncedFileOf(path), syncedFileOf(out)];
  if (existsSync(synced) && !existsSync(syncedThere)) report(synced, `Copy that file to \`${syncedThere}\`.`);
  const [registry, registryThere] = [path, out].map((file) => findRegistry(dirname(file)));
  if (registry && realPath(registry) !== (registryThere && realPath(registryThere)))
    report(registry, "Put them in the `registry/tools` that is nearest above the result.");
}
