// No system tells who has changed a file.
// So of what changes during a run, all that the run could have written is its own.

import { agentOf } from "../builtins/agent-steps.js";
import { Diagnostics } from "../diagnostics/diagnostics.js";
import { Loader } from "../frontends/loader.js";
import { fixedText } from "../frontends/shared/fixed-values.js";
import { allSteps, commandsOf, withCallees } from "../ir/walk.js";
import type { Step, Workflow } from "../ir/workflow.js";
import { pathsWrittenBy } from "../shell/writes.js";
import { followLinks } from "../support/file-paths.js";

const READING_TOOLS = /^(git\.(current_branch|diff_summary|log|tag_list)|file\.(exists|read|field)|util\.\w+)$/;

export interface Footprint {
  /** The real paths that a run may write, or write under. */
  paths: string[];
  /** A step may write other files too. */
  isOpen: boolean;
}

export function footprintOf(file: string): Footprint {
  const root = new Loader(new Diagnostics()).workflow(file);
  if (!root) return { paths: [], isOpen: true };
  const written = withCallees(root).flatMap((workflow) => [
    ...[workflow.artifacts, workflow.checkpoint?.file].filter((path) => path !== undefined),
    ...allSteps(workflow).flatMap((step) => [...writtenByAction(step, workflow), ...writtenByCommands(step)]),
  ]);
  const paths = written.filter((path) => path !== undefined);
  return { paths: [...new Set(paths)].map(followLinks), isOpen: paths.length < written.length };
}

/** `undefined` stands for a path that is not known. */
type Written = (string | undefined)[];

function writtenByAction(step: Step, { constants }: Workflow): Written {
  const agent = agentOf(step);
  if (agent) return agent.allowedTools?.value.length === 0 ? [] : [undefined];
  if (step.kind === "gate") return step.saveTo ? [fixedText(step.saveTo, constants)] : [];
  if (step.kind !== "tool" || READING_TOOLS.test(step.tool.text)) return [];
  if (step.tool.text !== "file.write" || step.args.kind !== "object") return [undefined];
  return [fixedText(step.args.entries.find(({ key }) => key.text === "path")?.value, constants)];
}

function writtenByCommands(step: Step): Written {
  const written = commandsOf(step).flatMap((command): Written => pathsWrittenBy(command) ?? [undefined]);
  return "cwd" in step && step.cwd ? written.map(() => undefined) : written;
}
