import { existsSync } from "node:fs";
import { finishedSummaries } from "../agents/summaries.js";
import type { Facility } from "../engine/facility.js";
import type { Session } from "../engine/session.js";
import { messageOf, Refusal } from "../errors.js";
import { readText } from "../read-text.js";
import { field, text } from "../values.js";
import { replaceFile } from "../workspace/files.js";

/**
 * Keeps a file that says which agent steps are done. It is a view of the journal, and says what is done only
 * where there is no journal at all, as in a fresh clone.
 */
export function checkpoint(file: string, workflow: string): Facility {
  let written: string | undefined;
  let firstStart = Number.POSITIVE_INFINITY;

  /** Gives what the file holds, if it is about this workflow. */
  function read(): unknown {
    const state: unknown = existsSync(file) ? JSON.parse(readText(file)) : undefined;
    return field(state, "workflow") === workflow ? state : undefined;
  }

  function keepStartOf(state: unknown): void {
    firstStart = Date.parse(text(field(state, "startedAt"))) || firstStart;
  }

  function write({ journal, environment, seeds = new Map() }: Session): void {
    const { history } = journal;
    // These stay in the file while the journal catches up, so that no commit sets it back.
    const inherited = Array.from(seeds, ([id, result]) => [id, text(field(result, "summary"))] as const);
    const done = new Map([...inherited, ...finishedSummaries({ history, unpack: (packed) => journal.unpack(packed) })]);
    const current = [...history.steps.values()].findLast(
      ({ start }) => start.kind === "agent" && !done.has(start.path),
    );
    const state = {
      workflow,
      startedAt: new Date(Math.min(firstStart, history.header?.at ?? 0)).toISOString(),
      completedSteps: [...done.keys()],
      currentStep: current?.start.path ?? null,
      outputs: Object.fromEntries(Array.from(done, ([id, summary]) => [id, environment.secrets.redact(summary)])),
    };
    const json = `${JSON.stringify(state, null, 2)}\n`;
    if (json !== written) replaceFile(file, json);
    written = json;
  }

  return {
    seed() {
      let state: unknown;
      try {
        state = read();
      } catch (error) {
        throw new Refusal(`Cannot resume from ${file}: ${messageOf(error)}`);
      }
      const steps: unknown = field(state, "completedSteps");
      if (!Array.isArray(steps)) return undefined;
      keepStartOf(state);
      const outputs = field(state, "outputs");
      return new Map(steps.map((id) => [text(id), { summary: text(field(outputs, text(id))), artifacts: [] }]));
    },
    open({ journal }) {
      try {
        // A run that began from the file is older than its journal.
        if (journal.history.steps.size > 0) keepStartOf(read());
      } catch {
        // The file is written anew from the journal.
      }
    },
    changed: write,
    close(session) {
      written = undefined; // An agent may have edited the file.
      write(session);
    },
  };
}
