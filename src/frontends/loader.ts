import { existsSync } from "node:fs";
import type { Diagnostics } from "../diagnostics/diagnostics.js";
import type { Name, Source, Span } from "../ir/source.js";
import type { Workflow } from "../ir/workflow.js";
import { LIMITS } from "../support/limits.js";
import { realPath } from "../support/real-path.js";
import { readAny } from "./read-any.js";
import { readSource, workflowOfFolder } from "./sources.js";

export type Reader<T> = (source: Source, loader: Loader) => T | undefined;

/** Where a loader gets its files from. */
export type ReadFile = typeof readSource;

const wholeText: Reader<string> = ({ text }) => text;

/** Reads a workflow and the files that it includes, each once, and none that leads back to itself. */
export class Loader {
  private readonly results = new Map<Reader<unknown>, Map<string, unknown>>();
  private readonly open: { key: string; path: string; read: Reader<unknown> }[] = [];
  /** The real paths of all files read so far. */
  readonly files = new Set<string>();

  /** The paths, as they were named, on which the result depends: files and folders read, and those only looked for. */
  readonly consulted = { read: new Set<string>(), sought: new Map<string, boolean>() };

  /** The path of each included file, by the place that names it. */
  readonly included = new Map<Span, string>();

  /** The keys that a format accepts and that change nothing about a run, so that the IR has no trace of them. */
  readonly idleKeys: Name[] = [];

  constructor(
    readonly diagnostics: Diagnostics,
    private readonly readFile: ReadFile = readSource,
  ) {}

  workflow(path: string, namedAt?: Span, read = readAny): Workflow | undefined {
    return this.include(workflowOfFolder(path, this.exists) ?? path, namedAt, read);
  }

  exists = (path: string): boolean => {
    const isThere = existsSync(path);
    this.consulted.sought.set(path, isThere);
    return isThere;
  };

  text(path: string, namedAt: Span): string | undefined {
    return this.include(path, namedAt, wholeText);
  }

  /** Gives what `read` makes of the file. */
  include<T>(path: string, namedAt: Span | undefined, read: Reader<T>): T | undefined {
    if (namedAt) this.included.set(namedAt, path);
    this.consulted.read.add(path);
    const key = realPath(path);
    const results = this.results.get(read) ?? new Map<string, unknown>();
    this.results.set(read, results);
    if (results.has(key)) return results.get(key) as T | undefined;

    const cycleStart = this.open.findIndex((file) => file.key === key && file.read === read);
    if (namedAt && cycleStart !== -1) {
      return void this.diagnostics.add("include-cycle", namedAt, {
        chain: [...this.open.slice(cycleStart).map((file) => file.path), path],
      });
    }
    if (namedAt && this.open.length > LIMITS.includeDepth) {
      return void this.diagnostics.add("limit-exceeded", namedAt, {
        what: `more than ${LIMITS.includeDepth} imports or calls, one through another`,
      });
    }
    const source = this.readFile(path, this.diagnostics, namedAt);
    if (!source) return undefined;
    this.files.add(key);
    this.open.push({ key, path, read });
    const result = read(source, this);
    this.open.pop();
    results.set(key, result);
    return result;
  }
}
