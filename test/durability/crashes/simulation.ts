// Runs a built script in this process, with its journal's writes and its effects under the test's control.
import fs from "node:fs";
import { basename, join } from "node:path";
import type { RunOptions, RunResult } from "../../../runtime-lib/api.js";
import { readHistory } from "../../../runtime-lib/journal/runs.js";

export type Run = (inputs: unknown, options: RunOptions) => Promise<RunResult<unknown>>;

export interface Crash {
  line: number;
  when: "before" | "torn" | "after";
}

interface Effect {
  content: string;
  worked: boolean;
  /** How many lines the journal had. */
  line: number;
}

/** One run from start to end, with a person who answers its gates one by one and knows which effects happened. */
export class Simulation {
  readonly effects: Effect[] = [];
  /** Failing attempts whose failure the crash kept from the journal, and which were therefore made again. */
  readonly repeatedFailures: string[] = [];
  lines = 0;
  private isDead = false;

  constructor(
    private readonly run: Run,
    private readonly runsDir: string,
    private crash?: Crash,
  ) {}

  async toEnd(): Promise<RunResult<unknown>> {
    const { openSync, writeFileSync } = fs;
    // Plain assignments, as spies would keep every call's arguments.
    const originals = { openSync, writeFileSync, fsyncSync: fs.fsyncSync, fdatasyncSync: fs.fdatasyncSync };
    let isEffect = false;
    Object.assign(fs, {
      fsyncSync() {},
      fdatasyncSync() {},
      openSync: (path: string, flags: fs.OpenMode, mode?: fs.Mode) => {
        isEffect = basename(path) === "effects";
        return openSync(isEffect ? "/dev/null" : path, flags, mode);
      },
      writeFileSync: (file: number | string, content: string | Buffer, options?: fs.WriteFileOptions) => {
        const bytes = Buffer.from(content);
        if (typeof file === "number" && bytes.includes('"sum"'))
          return this.write(bytes, (part) => writeFileSync(file, part));
        if (typeof file === "number" && isEffect) this.perform(bytes.toString());
        return writeFileSync(file, content, options);
      },
    });
    try {
      let result = await this.command({});
      while (result.waiting) {
        const [path] = result.waiting.map((question) => question.path).sort();
        result = await this.command({ [path]: `answer to ${path}` });
      }
      return result;
    } finally {
      Object.assign(fs, originals);
      fs.rmSync(this.runsDir, { recursive: true, force: true });
    }
  }

  /** Gives a command again if it crashes, as a CI job would. */
  private async command(answers: Record<string, unknown>): Promise<RunResult<unknown>> {
    const options = { runId: "r", runsDir: this.runsDir, answers };
    const result = await this.run({}, options).catch((error: unknown) => {
      if (!this.isDead) throw error;
    });
    if (result && !this.isDead) return result;
    [this.isDead, this.crash] = [false, undefined];
    return this.command({ ...answers, ...this.decisions() });
  }

  private decisions(): Record<string, unknown> {
    const history = readHistory(join(this.runsDir, "r"));
    this.lines = history.lines;
    const cutOff = [...history.steps.values()].filter(({ start, finish }) => start.kind === "tool" && !finish);
    return Object.fromEntries(
      cutOff.map(({ start }) => {
        const effect = this.effects.find(({ content, line }) => line >= start.line && content === start.inputs.content);
        if (effect?.content.startsWith("broken")) this.repeatedFailures.push(effect.content);
        return [start.path, effect?.worked ? { path: "effects", written: true } : "retry"];
      }),
    );
  }

  /** A script whose write has failed starts nothing more, so to the world it is as good as killed. */
  private write(bytes: Buffer, write: (part: string) => void): void {
    for (const line of bytes.toString().split(/(?<=\n)/)) {
      this.isDead ||= ++this.lines === this.crash?.line;
      if (!this.isDead) {
        write(line);
        continue;
      }
      write(line.slice(0, { before: 0, torn: line.length >> 1, after: line.length }[this.crash?.when ?? "before"]));
      throw new Error("crashed");
    }
  }

  private perform(content: string): void {
    const isFirst = !this.effects.some((effect) => effect.content === content);
    const worked = !content.startsWith("broken") && !(content.startsWith("flaky") && isFirst);
    this.effects.push({ content, worked, line: this.lines });
    if (!worked) throw new Error("It did not work.");
  }
}
