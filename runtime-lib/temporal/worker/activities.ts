import { heartbeat } from "@temporalio/activity";
import { Refusal } from "../../errors.js";
import { killFamily } from "../../processes/kill.js";
import { type Activities, REST, type Reply } from "../protocol.js";
import { recordsOfAttempt } from "./attempt-journal.js";
import { makeAttempt } from "./attempts.js";
import { readForProgram, writeResultFiles } from "./files.js";
import { closeSession, openSession } from "./sessions.js";
import type { Site } from "./site.js";

/** A cancellation reaches an activity only in reply to a heartbeat. */
export const heartbeatInterval = (timeoutMs: number) => Math.min(2000, timeoutMs / 4);

export function activitiesOf(site: Site): object {
  const activities: Activities = {
    open: (call) => openSession(site, call),
    close: (call) => closeSession(site, call),
    attempt: (order) => site.visit(order.terms, (visit) => makeAttempt(visit, order)),
    async salvage({ mark, line }) {
      await killFamily({ mark, attempt: line, leaders: [] });
      return { records: recordsOfAttempt(site.run.folder, line) };
    },
    readFile: ({ terms, name }) => site.visit(terms, async (visit) => readForProgram(visit, name)),
    async writeFiles({ files }) {
      writeResultFiles(site.run.folder, files);
      return {};
    },
  };
  const serve =
    (work: (call: never) => Promise<unknown>) =>
    async (build: string, call: never): Promise<Reply<unknown>> => {
      if (build !== site.program.build) return { declined: true };
      const pulse = setInterval(heartbeat, heartbeatInterval(site.settings.heartbeatMs));
      try {
        return { result: await work(call) };
      } catch (error) {
        if (error instanceof Refusal) return { refusal: error.message };
        throw error;
      } finally {
        clearInterval(pulse);
      }
    };
  const served = Object.entries(activities).map(([name, work]) => [name, serve(work)]);
  return { ...Object.fromEntries(served), [REST]: async () => {} };
}
