import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { RunStatus } from "../api.js";
import type { Facility } from "../engine/facility.js";
import type { Session } from "../engine/session.js";
import { Refusal } from "../errors.js";
import type { History, StepHistory } from "../journal/history.js";
import { field } from "../values.js";
import { replaceFile } from "../workspace/files.js";

interface Settings {
  /** Each run gets a folder in here, named by its ID. Without it, the folder is in the run's own. */
  parent?: string;
  /** By step ID, the step's own folder in the run's. */
  folders: Record<string, string>;
}

const RUN_STATES = {
  success: "completed",
  halted_on_input: "waiting",
  halted_on_error: "failed",
  failed: "failed",
  canceled: "failed",
};

/** A folder for the files that steps hand to one another, with `state.json`, a view of the journal. */
export function artifacts({ parent, folders }: Settings): Facility {
  const folderOf = ({ id, journal }: Session) =>
    parent === undefined ? join(journal.folder, "artifacts") : resolve(parent, id);
  const write = (session: Session, status?: RunStatus) => {
    const state = session.environment.secrets.redactValue(stateOf(session, Object.keys(folders), status));
    replaceFile(join(folderOf(session), "state.json"), `${JSON.stringify(state, null, 2)}\n`);
  };
  return {
    open(session) {
      const folder = folderOf(session);
      if (session.journal.history.steps.size > 0 && !existsSync(folder)) {
        throw new Refusal(
          `The files that this run's steps left in ${folder} are gone. Restore that folder, or start a new run.`,
        );
      }
      for (const name of ["logs", ...Object.values(folders)]) mkdirSync(join(folder, name), { recursive: true });
      writeFileSync(join(folder, ".gitignore"), "*\n");
      session.artifacts = folder;
      write(session);
    },
    changed: (session) => write(session),
    close: write,
  };
}

function stateOf({ id, journal, environment }: Session, ids: string[], status: RunStatus | undefined) {
  const { history } = journal;
  const idOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);
  const rounds = new Map(ids.map((name): [string, StepHistory[]] => [name, []]));
  for (const [path, past] of history.steps) rounds.get(idOf(path))?.push(past);
  const skipped = new Set([...history.skipped].map(idOf));
  const node = (name: string, pasts: StepHistory[]) => {
    const past = pasts.at(-1);
    const conversation = journal.unpack(past?.notes?.get(`conversation ${past.start.attempt}`));
    const reply = field(conversation, "reply");
    const hasAsked = field(conversation, "isPosted") === true && past?.finish?.status !== "failed";
    // Once a run has succeeded, nothing is still to come.
    const isSkipped = !past && (skipped.has(name) || status === "success");
    return {
      status: isSkipped ? "skipped" : hasAsked ? "waiting" : statusOf(history, past),
      question: hasAsked ? field(reply, "question") : undefined,
      started_at: past && isoOf(past.startedAt),
      completed_at: isoOf(past?.finish?.at),
      error: past?.finish?.error?.message,
      cost_usd: pasts.reduce((sum, { start }) => sum + (history.spent(start.path).usd ?? 0), 0),
      session_id: field(reply, "conversation"),
    };
  };
  return {
    run_id: id,
    workflow: history.header?.workflow,
    status: status ? RUN_STATES[status] : "running",
    started_at: isoOf(history.header?.at),
    completed_at: isoOf(history.end?.at),
    args: journal.unpack(history.header?.inputs),
    env: environment.given,
    total_cost_usd: history.spent("").usd ?? 0,
    nodes: Object.fromEntries([...rounds].map(([name, pasts]) => [name, node(name, pasts)])),
  };
}

const isoOf = (time: number | undefined) => (time === undefined ? undefined : new Date(time).toISOString());

function statusOf(history: History, past: StepHistory | undefined): string {
  if (!past) return "pending";
  if (history.end?.waiting?.some(({ path }) => path === past.start.path)) return "waiting";
  if (!past.finish || past.finish.status === "retrying") return "running";
  return past.finish.status === "success" ? "completed" : "failed";
}
