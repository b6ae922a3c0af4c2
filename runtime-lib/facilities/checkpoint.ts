import { existsSync } from "node:fs";
import { finishedSummaries } from "../agents/summaries.js";
import type { Facility } from "../engine/facility.js";
import type { Session } from "../engine/session.js";
import { messageOf, Refusal } from "../errors.js";
import { readText } from "../read-text.js";
import { field, text } from "../values.js";
import { replaceFile } from "../workspace/files.js";

/**
 * Keeps a file that says which agent steps are done. It is a view of the journal, and is read back only
 * where there is no journal at all, as in a fresh clone.
 */
export function checkpoint(file: string, workflow: string): Facility {
  let written: string | undefined;

  function write({ journal, environment }: Session): void {
    const { history } = journal;
    const done = finishedSummaries({ history, unpack: (packed) => journal.unpack(packed) });
    const current = [...history.steps.values()].findLast(
      ({ start, finish }) => start.kind === "agent" && finish?.status !== "success",
    );
    const state = {
      workflow,
      startedAt: new Date(history.header?.at ?? 0).toISOString(),
      completedSteps: done.map(([path]) => path),
      currentStep: current?.start.path ?? null,
      outputs: Object.fromEntries(done.map(([path, summary]) => [path, environment.secrets.redact(summary)])),
    };
    const json = `${JSON.stringify(state, null, 2)}\n`;
    if (json !== written) replaceFile(file, json);
    written = json;
  }

  return {
    seed() {
      if (!existsSync(file)) return undefined;
      let state: unknown;
      try {
        state = JSON.parse(readText(file));
      } catch (error) {
        throw new Refusal(`Cannot resume from ${file}: ${messageOf(error)}`);
      }
      const steps: unknown = field(state, "completedSteps");
      if (field(state, "workflow") !== workflow || !Array.isArray(steps)) return undefined;
      return new Map(
        steps.map((id) => [text(id), { summary: text(field(field(state, "outputs"), text(id))), artifacts: [] }]),
      );
    },
    changed: write,
    close(session) {
      written = undefined; // An agent may have edited the file.
      write(session);
    },
  };
}
