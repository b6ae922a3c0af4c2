// The editor's open files, and the checks that follow their changes. It knows nothing of the protocol.
import { existsSync } from "node:fs";
import { type Diagnostic, Diagnostics } from "../diagnostics/diagnostics.js";
import { Mentions } from "../diagnostics/mentions.js";
import { readingFrom } from "../frontends/buffers.js";
import { isWorkflowFile } from "../frontends/discover.js";
import { isCodeFile } from "../frontends/read-any.js";
import { sourceOf } from "../frontends/sources.js";
import type { Source } from "../ir/source.js";
import { type Checked, type CompileOptions, checkFile } from "../pipeline/compile.js";
import { realPath } from "../support/real-path.js";
import { type Completion, completionsAt } from "./completion.js";
import { type Found, Reading } from "./reading.js";
import { WatchedFiles } from "./watched-files.js";

/** Edits that come closer together than this are checked as one. */
const PAUSE_MS = 10;

interface Listener {
  /** All of a file's problems, for the texts that are open now. */
  problems(path: string, diagnostics: Diagnostic[]): void;
  /** A bug in wfc, which must not end the server. */
  failure(path: string, error: unknown): void;
}

interface Result {
  /** By the real path of the file that they are in. */
  problems: Map<string, Diagnostic[]>;
  /** The real paths of the files that were read or looked for. */
  dependencies: Set<string>;
}

export class Workspace {
  private readonly buffers = new Map<string, string>();
  /** For each open file that is a workflow. */
  private readonly results = new Map<string, Result>();
  private readonly readings = new Map<string, Promise<Reading>>();
  private readonly watched = new WatchedFiles((path) => this.changed(path));
  private readonly unchecked = new Set<string>();
  private readonly unpublished = new Set<string>();
  /** The real paths that have changed since the running check began. */
  private readonly overtaken = new Set<string>();
  private timer: NodeJS.Timeout | undefined;
  private isChecking = false;

  constructor(
    private readonly options: CompileOptions,
    private readonly listener: Listener,
  ) {}

  edit(path: string, text: string): void {
    this.buffers.set(path, text);
    this.unchecked.add(path);
    this.changed(path);
  }

  close(path: string): void {
    this.buffers.delete(path);
    this.unchecked.add(path);
    this.changed(path);
  }

  /** It may be a file that a workflow has missed, or a program that is on disk for the first time. */
  saved(path: string): void {
    for (const open of [path, ...this.results.keys()]) this.unchecked.add(open);
    this.changed(path);
  }

  /** An open file's text, as offsets count it. */
  sourceOf(path: string): Source {
    return sourceOf(path, this.buffers.get(path) ?? "");
  }

  async find(path: string, offset: number): Promise<Found | undefined> {
    for (const workflow of this.workflowsWith(path)) {
      const reading = this.readings.get(workflow) ?? Reading.of(workflow, this.withBuffers());
      this.readings.set(workflow, reading);
      const found = (await reading).find(path, offset);
      if (found) return found;
    }
    return undefined;
  }

  async complete(path: string, offset: number): Promise<Completion[]> {
    const source = this.sourceOf(path);
    for (const workflow of this.workflowsWith(path).filter(() => !isCodeFile(path))) {
      const completions = await completionsAt(source, offset, (text) =>
        Reading.of(workflow, this.withBuffers([path, text])),
      );
      if (completions.length > 0) return completions;
    }
    return [];
  }

  /** The file itself comes first. A block's reads mean something only in a workflow that uses the block. */
  private workflowsWith(path: string): string[] {
    const own = this.results.has(path) || this.isWorkflow(path) ? [path] : [];
    return [...new Set([...own, ...this.dependentsOf(realPath(path))])];
  }

  private dependentsOf(file: string): string[] {
    return [...this.results].filter(([, { dependencies }]) => dependencies.has(file)).map(([path]) => path);
  }

  private withBuffers(...more: [path: string, text: string][]) {
    return { ...this.options, readFile: readingFrom([...this.buffers, ...more]) };
  }

  private isWorkflow(path: string): boolean {
    // The bundler finds a program's imports from its place on disk.
    if (isCodeFile(path) && !existsSync(path)) return false;
    return isWorkflowFile(path, this.withBuffers().readFile, new Diagnostics(new Mentions()));
  }

  private changed(path: string): void {
    const file = realPath(path);
    this.readings.clear();
    this.overtaken.add(file);
    for (const dependent of this.dependentsOf(file)) this.unchecked.add(dependent);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.catchUp(), PAUSE_MS);
  }

  /** One check at a time, and nothing is published until none is left, so that no result is older than its text. */
  private async catchUp(): Promise<void> {
    if (this.isChecking) return;
    this.isChecking = true;
    for (const path of this.unchecked) {
      this.unchecked.delete(path);
      this.overtaken.clear();
      const result = await this.check(path).catch((error) => void this.listener.failure(path, error));
      this.keep(path, result);
      if ([...this.overtaken].some((file) => result?.dependencies.has(file))) this.unchecked.add(path);
    }
    this.isChecking = false;
    this.watched.watch(new Set([...this.results.values()].flatMap(({ dependencies }) => [...dependencies])));
    for (const file of this.unpublished) this.listener.problems(file, this.problemsIn(file));
    this.unpublished.clear();
  }

  /** A file that was a workflow stays one while its syntax is broken, and is not parsed twice to find that out. */
  private async check(path: string): Promise<Result | undefined> {
    if (!this.buffers.has(path) || !(this.results.has(path) || this.isWorkflow(path))) return undefined;
    const checked = await checkFile(path, this.withBuffers());
    const isInDoubt = checked.diagnostics.list().some(({ code }) => code === "no-workflow");
    return isInDoubt && !this.isWorkflow(path) ? undefined : resultOf(path, checked);
  }

  private keep(path: string, result: Result | undefined): void {
    for (const changed of [this.results.get(path), result])
      for (const file of changed?.problems.keys() ?? []) this.unpublished.add(file);
    if (result) this.results.set(path, result);
    else this.results.delete(path);
  }

  /** Several workflows may find the same one in a file that they share. */
  private problemsIn(file: string): Diagnostic[] {
    const all = [...this.results.values()].flatMap(({ problems }) => problems.get(file) ?? []);
    return [...new Map(all.map((found) => [`${found.span.start}:${found.message}`, found])).values()];
  }
}

function resultOf(path: string, { diagnostics, sources, consulted }: Checked): Result {
  const problems = new Map<string, Diagnostic[]>([[realPath(path), []]]);
  for (const found of diagnostics.list()) {
    const file = realPath(found.span.source.path);
    problems.set(file, [...(problems.get(file) ?? []), found]);
  }
  return { problems, dependencies: new Set([...sources, ...consulted.read, ...consulted.sought.keys()].map(realPath)) };
}
