// The project around a workflow: the folder that its runs start in, and the files that it names there.
import { existsSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { readText } from "../../../runtime-lib/read-text.js";
import type { Name, Source, Span } from "../../ir/source.js";
import { joinAcrossLinks } from "../../support/file-paths.js";
import type { Loader } from "../loader.js";

export const WORKFLOW_FILES = ["workflow.yaml", "workflow.yml"];
/** In the workflow's folder. */
export const RUNS_FOLDER = "runs";

const HOME_FOLDER = ".flowai-workflow";
const LARGE_FILE_BYTES = 100 * 1024;

export class Project {
  /** From the current folder. */
  private readonly root: string;
  /** The workflow's folder, from the root. Empty if it is the root. */
  readonly folder: string;

  constructor(
    source: Source,
    private readonly loader: Loader,
  ) {
    const folder = dirname(resolve(source.path));
    const root = rootAround(folder);
    this.root = isAbsolute(source.path) ? root : relative("", root);
    this.folder = relative(root, folder).replaceAll(sep, "/");
  }

  /** A path from the workflow's folder, as one from the root. */
  inFolder(path: string): string {
    return isAbsolute(path) || this.folder === "" ? path : `${this.folder}/${path}`;
  }

  has(path: string): boolean {
    return this.loader.exists(this.locate(path));
  }

  /** Gives a file's text, or reports why not. */
  read(path: string, span: Span): string | undefined {
    const text = this.loader.text(this.locate(path), span);
    if (text !== undefined && Buffer.byteLength(text) > LARGE_FILE_BYTES) {
      this.loader.diagnostics.add("format-advice", span, {
        message: `\`${path}\` is larger than ${LARGE_FILE_BYTES / 1024} KiB, and all of it is put in here.`,
        help: "Name its path instead, so that the agent reads only what it needs.",
      });
    }
    return text;
  }

  /** Only a warning, since a run may bring the script along. */
  expectScript({ text, span }: Name): void {
    const advise = (message: string, help: string) =>
      this.loader.diagnostics.add("format-advice", span, { message, help });
    if (!this.has(text))
      advise(
        `The project has no script \`${text}\`.`,
        "Add it before the workflow runs. Its path starts from the project's root.",
      );
    else if (hasWindowsShebang(this.locate(text)))
      advise(`\`${text}\` has CRLF line ends, which a shell takes for part of each line.`, "Save it with LF.");
  }

  private locate(path: string): string {
    return joinAcrossLinks(this.root, path);
  }
}

function hasWindowsShebang(file: string): boolean {
  try {
    return statSync(file).isFile() && /^#!.*\r/.test(readText(file));
  } catch {
    return false; // It is a binary, or may only be run.
  }
}

/** Told from the workflow's own place where possible, so that a build gives the same script from any folder. */
export function rootAround(folder: string): string {
  const lineage = [folder];
  for (let at = folder; at !== dirname(at); at = dirname(at)) lineage.push(dirname(at));
  const home = lineage.find((at) => basename(at) === HOME_FOLDER);
  return home ? dirname(home) : (lineage.find((at) => existsSync(join(at, ".git"))) ?? process.cwd());
}
