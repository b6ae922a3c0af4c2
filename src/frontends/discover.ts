import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../runtime-lib/errors.js";
import { Diagnostics } from "../diagnostics/diagnostics.js";
import { startOf } from "../ir/source.js";
import { holdsWorkflow } from "./runeflow/document.js";
import { readSource } from "./sources.js";

/** Hidden folders are searched, since skills live in ones like `.runeflow`. */
const SKIPPED_FOLDERS = ["node_modules", ".git", ".wfc"];

/** A file stands for itself, and a folder for the workflows anywhere under it. */
export function findWorkflows(path: string, diagnostics: Diagnostics): string[] {
  const span = startOf({ path, text: "" });
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
    const found = workflowsUnder(path);
    if (found.length === 0)
      diagnostics.add("unreadable-file", span, {
        path,
        cause: "the folder holds no workflow",
        help: "A workflow is a `.md` file with a ```runeflow fence.",
      });
    return found;
  } catch (error) {
    diagnostics.add("unreadable-file", span, {
      path,
      cause: messageOf(error),
      help: "Check the path and its permissions.",
    });
    return [];
  }
}

function workflowsUnder(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return SKIPPED_FOLDERS.includes(entry.name) ? [] : workflowsUnder(path);
    if (!/\.(md|markdown)$/i.test(entry.name)) return [];
    // A file that cannot be read may be a workflow, so it is checked, which says why.
    const source = readSource(path, new Diagnostics());
    return !source || holdsWorkflow(source) ? path : [];
  });
}
