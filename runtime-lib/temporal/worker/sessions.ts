// The two ends of a session. They work on the journal's file, with the code that a script has for this.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { closeRun, type Ending } from "../../engine/ending.js";
import { takeUp } from "../../engine/execute.js";
import type { Session } from "../../engine/session.js";
import { Refusal } from "../../errors.js";
import { Journal } from "../../journal/journal.js";
import { decodeJournal } from "../../journal/lines.js";
import type { JournalRecord } from "../../journal/records.js";
import { journalFile } from "../../journal/runs.js";
import { noPaint } from "../../progress/paint.js";
import { equal, field } from "../../values.js";
import { replaceFile } from "../../workspace/files.js";
import { folderOf } from "../codec.js";
import { WorkflowPayloads, withoutSecrets } from "../payloads.js";
import type { CallOf, Opening, Request, ResultOf } from "../protocol.js";
import { joinSession } from "../session.js";
import { ATTEMPTS_FOLDER } from "./attempt-journal.js";
import type { Site, Visit } from "./site.js";

/** What the journal does not say of a run. */
interface Claim {
  workspaceQueue?: string;
  /** The workflow that has a session under way, whose steps are not in the journal's file yet. */
  holder?: string;
}

const claimFile = (folder: string) => join(folder, "temporal.json");
const readClaim = (folder: string): Claim =>
  existsSync(claimFile(folder)) ? JSON.parse(readFileSync(claimFile(folder), "utf8")) : {};
const writeClaim = (folder: string, claim: Claim) => replaceFile(claimFile(folder), JSON.stringify(claim));

/** As the workflow has them, from the one after `known`. */
function recordsIn(folder: string, known = 0): JournalRecord[] {
  const records: JournalRecord[] = [];
  decodeJournal(readFileSync(journalFile(folder)), journalFile(folder), (record) => records.push(record));
  if (records.length < known)
    throw new Refusal(`The journal in ${folder} has lost lines. Restore it, or start a new run.`);
  const payloads = withoutSecrets(folder);
  return records.slice(known).map((record) => payloads.inlined(record));
}

export async function openSession(site: Site, { request, known, holder }: CallOf<"open">): Promise<ResultOf<"open">> {
  const { id, folder } = site.run;
  const { runsDir, workspaceQueue } = site.settings;
  const claim = readClaim(folder);
  if (claim.holder && claim.holder !== holder) {
    throw new Refusal(
      `The run ${id} was terminated, so only Temporal knows which of its steps have run.\n` +
        "Take it up with `temporal workflow reset`, or start a new run.",
    );
  }
  if (workspaceQueue && claim.workspaceQueue && claim.workspaceQueue !== workspaceQueue)
    return { elsewhere: claim.workspaceQueue };

  const { inputs, answers, resume, verbosity, command, budget, reuseFrom, rerun, keep, env, skip, only } = request;
  const options = {
    ...{ budget, reuseFrom, rerun, keep, env, skip, only, runsDir },
    ...(resume || known > 0 ? { resume: id } : { runId: id }),
    answers: withoutSecrets(folder).unpack(answers) as Request["answers"],
  };
  const lines: string[] = [];
  const audience = { display: { paint: noPaint, print: (line: string) => lines.push(line) }, verbosity, command };
  const opened = await takeUp(site.program.workflow, inputs, options, audience, async (admitted, session) => {
    for (const facility of session.facilities) await facility.open?.(session);
    const opening = openingOf(site, session, request, admitted);
    session.journal.sync();
    writeClaim(folder, { workspaceQueue, holder });
    return opening;
  });
  if ("terms" in opened) return { opening: opened, records: recordsIn(folder, known), lines };
  return {
    finished: {
      ...opened,
      outputs: field(
        recordsIn(folder).findLast(({ type }) => type === "end"),
        "outputs",
      ),
    },
  };
}

function openingOf({ program, settings }: Site, session: Session, request: Request, inputs: unknown): Opening {
  const { journal, environment, mark } = session;
  const { keep, skip, only, verbosity, reuseFrom } = request;
  const payloads = new WorkflowPayloads(journal.folder, environment.secrets);
  const variables = Object.fromEntries(program.variables.map((name) => [name, field(environment.inherited, name)]));
  return {
    build: program.build,
    terms: {
      ...{ mark, keep, skip, only, verbosity },
      openedAt: journal.history.lines,
      startedAt: Date.now(),
      env: payloads.pack(environment.given),
      cwd: relative("", environment.cwd),
      artifacts: payloads.pack(session.artifacts),
    },
    inputs: payloads.pack(inputs),
    variables: payloads.pack(variables) as Opening["variables"],
    folder: journal.folder,
    artifacts: String(payloads.pack(relative(environment.cwd, session.artifacts ?? journal.folder) || ".")),
    donor: reuseFrom === undefined ? undefined : recordsIn(folderOf(settings.runsDir, reuseFrom)),
    workspaceQueue: settings.workspaceQueue,
    heartbeatMs: settings.heartbeatMs,
  };
}

export function closeSession(
  site: Site,
  { terms, records, ending: reached }: CallOf<"close">,
): Promise<ResultOf<"close">> {
  const close = async ({ id, folder, environment, payloads }: Visit) => {
    const lines: string[] = [];
    const journal = await Journal.open(folder, environment.secrets);
    try {
      // An earlier try of this activity may have saved some.
      const saved = recordsIn(folder, terms.openedAt);
      if (!records.every((record, index) => index >= saved.length || equal(record, saved[index])))
        throw new Refusal(`Something else has taken up the run in ${folder} meanwhile.`);
      for (const record of records.slice(saved.length)) journal.append(payloads.spilled(record));
      journal.sync();
      writeClaim(folder, { workspaceQueue: site.settings.workspaceQueue });
      rmSync(join(folder, ATTEMPTS_FOLDER), { recursive: true, force: true });

      const facilities = site.program.workflow.facilities?.() ?? [];
      const session = joinSession(terms, { id, journal, environment, facilities, print: (line) => lines.push(line) });
      const ending = reached && (await closeRun(session, payloads.unpack(reached) as Ending<unknown>));
      return {
        // Only a journal that cannot be written changes the ending.
        ending: ending?.error?.name === "JournalError" ? ending : reached,
        records: recordsIn(folder, terms.openedAt + records.length),
        lines,
      };
    } finally {
      journal.close();
    }
  };
  return site.visit(terms, close, { isLast: true });
}
