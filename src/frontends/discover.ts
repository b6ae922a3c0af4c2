import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { messageOf } from "../../runtime-lib/errors.js";
import { Diagnostics } from "../diagnostics/diagnostics.js";
import { type Source, startOf } from "../ir/source.js";
import { isCompanionFile } from "../support/file-paths.js";
import { RUNS_FOLDER } from "./flowai/project.js";
import { formatOf, isDataFile, parseData } from "./read-any.js";
import { holdsWorkflow } from "./runeflow/document.js";
import { readSource, sourceOf, workflowOfFolder } from "./sources.js";

/** Hidden folders are searched, since skills live in ones like `.runeflow`. */
const SKIPPED_FOLDERS = ["node_modules", ".git", ".wfc"];
const WORKFLOW_NAME = /([\\/]workflow\.ya?ml|\.flow\.\w+|[\\/]workflows[\\/][^\\/]+\.json)$/i;
const CODE_WORKFLOW_NAME = /\.flow\.m?ts$/i;
/** Every workflow has one of these keys. Looking for them first spares parsing lock files and data sets. */
const BODY_KEY = /\b(nodes|steps)["']?\s*:/;

/** A file stands for itself, and a folder for the workflows anywhere under it. */
export function findWorkflows(path: string, diagnostics: Diagnostics): string[] {
  const span = startOf({ path, text: "" });
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
    const found = workflowsUnder(path, workflowOfFolder(path));
    if (found.length === 0)
      diagnostics.add("unreadable-file", span, {
        path,
        cause: "the folder holds no workflow",
        help: "A workflow is a `.md` file with a ```runeflow fence, YAML or JSON with `nodes` or `steps`, or a `.flow.ts` file.",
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

/** `own` is the file that the folder was named for, which counts whatever it holds. */
function workflowsUnder(folder: string, own?: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  // A workflow's runs hold worktrees, each with a copy of the whole project.
  const isSkipped = (name: string) =>
    SKIPPED_FOLDERS.includes(name) || (name === RUNS_FOLDER && workflowOfFolder(folder) !== undefined);
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return isSkipped(entry.name) ? [] : workflowsUnder(path);
    return path === own || (!isCompanionFile(entry.name) && isWorkflowFile(path)) ? path : [];
  });
}

/** What is wrong with the file goes to `unheard`. */
export function isWorkflowFile(path: string, readFile = readSource, unheard = new Diagnostics()): boolean {
  if (CODE_WORKFLOW_NAME.test(path)) return true;
  if (isDataFile(path)) return isDataWorkflow(path, readFile(path, unheard), unheard);
  return /\.(md|markdown)$/i.test(path) && isMarkdownWorkflow(path, readFile(path, unheard));
}

function isMarkdownWorkflow(path: string, source: Source | undefined): boolean {
  const text = source ?? asciiOf(path);
  // A file that cannot be read at all may be a workflow, so it is checked, which says why.
  return !text || holdsWorkflow(text);
}

/** Enough to find a fence in a file that is too large to check, or in another encoding, UTF-16 included. */
function asciiOf(path: string): Source | undefined {
  try {
    return sourceOf(path, statSync(path).isFile() ? readFileSync(path, "latin1").replace(/[\0\x80-\xff]/g, "") : "");
  } catch {
    return undefined;
  }
}

/** Most YAML and JSON is other tools', so one that is broken counts only if it is named as workflows are. */
function isDataWorkflow(path: string, source: Source | undefined, unheard: Diagnostics): boolean {
  const isNamedSo = WORKFLOW_NAME.test(resolve(path));
  if (!source) return isNamedSo;
  if (!isNamedSo && !BODY_KEY.test(source.text)) return false;
  const root = parseData(source, unheard);
  return formatOf(root, source) !== undefined || (isNamedSo && unheard.hasErrors);
}
