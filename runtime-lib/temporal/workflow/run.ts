// A run as a Temporal workflow. It is a series of sessions, each of which is what one process of a script would be.
import {
  ApplicationFailure,
  CancellationScope,
  CancelledFailure,
  condition,
  defineQuery,
  defineSignal,
  defineUpdate,
  log,
  makeContinueAsNewFunc,
  setHandler,
  workflowInfo,
} from "@temporalio/workflow";
import type { Question, RunResult } from "../../api.js";
import { type Ending, runBody } from "../../engine/ending.js";
import type { Session } from "../../engine/session.js";
import { Environment } from "../../environment.js";
import { messageOf, Refusal, Stopped } from "../../errors.js";
import type { JournalRecord } from "../../journal/records.js";
import { MemoryJournal } from "../memory-journal.js";
import {
  type Checks,
  FAILED,
  type Log,
  type News,
  type Opening,
  type Program,
  REFUSED,
  type Report,
  type Request,
  type Status,
} from "../protocol.js";
import { ReferencedSecrets, RUN_FOLDER, referenceTo, setRunFolder } from "../references.js";
import { joinSession } from "../session.js";
import { callActivity, causeOf } from "./activities.js";
import { TemporalHost } from "./host.js";
import { Inbox, type InboxState } from "./inbox.js";
import { Pacer } from "./pacer.js";

/** The journal is handed over in pages. Full ones never change, so the codec stores each once. */
const PAGE_RECORDS = 500;
/** Temporal's default, and its limit. */
const TASK_TIMEOUT_MS = { usual: 10_000, longest: 120_000 };
const MOST_LOG_LINES = 500;

/** What one execution hands to the next, beside the session's opening and the journal. */
interface Carried {
  inbox: InboxState;
  progress: Log;
  /** What the run was waiting for before this session. */
  waiting?: Question[];
  refusal?: string;
}

type Arguments = [request?: Request, carried?: Carried, opening?: Opening, ...pages: JournalRecord[][]];

export const workflowOf =
  (program: Program) =>
  (...args: Arguments): Promise<Report> => {
    const run = new HostedRun(program, ...args);
    CancellationScope.current().cancelRequested.catch(() => run.stop());
    // A run that is cancelled still has its steps to stop and its journal to save.
    return CancellationScope.nonCancellable(() => run.go());
  };

class HostedRun {
  private readonly id = workflowInfo().workflowId;
  private readonly journal = new MemoryJournal(RUN_FOLDER);
  private readonly inbox: Inbox;
  private readonly progress: Log;
  private waiting: Question[] | undefined;
  private refusal: string | undefined;
  private opening: Opening | undefined;
  private session: Session | undefined;
  private host: TemporalHost | undefined;
  private isStopped = false;

  constructor(
    private readonly program: Program,
    ...[request = {}, carried, opening, ...pages]: Arguments
  ) {
    for (const page of pages) this.journal.appendAll(page);
    this.inbox = new Inbox(program.workflow.meta, this.id, this.journal, carried?.inbox);
    if (!carried) this.inbox.receive(request ?? {});
    this.progress = carried?.progress ?? { lines: [], end: 0 };
    this.waiting = carried?.waiting;
    this.refusal = carried?.refusal;
    this.opening = opening;
    if (!opening && this.waiting) this.journal.history.waiting = this.waiting;
    this.listen();
  }

  stop(): void {
    this.isStopped = true;
    this.session?.controller.abort(new Stopped());
  }

  async go(): Promise<Report> {
    try {
      const isContinued = this.opening !== undefined;
      const opened = this.opening ?? (await this.open());
      if ("status" in opened) return { ...opened, progress: this.progress };
      const ending = await this.runSession(opened, isContinued);
      if (ending) return await this.conclude(ending, opened);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!this.waiting || this.isStopped) throw ApplicationFailure.nonRetryable(error.message, REFUSED);
      this.refusal = error.message;
      return this.wait(this.waiting, {});
    }
    return this.handOver();
  }

  private listen(): void {
    const { inbox, progress } = this;
    /** Gives the line from which progress is news to the caller. */
    const resume = (request: Request): number => {
      const from = inbox.isWaiting ? progress.end : 0;
      this.refusal = undefined;
      inbox.receive(request);
      return from;
    };
    const validator = (request: Request) => {
      try {
        inbox.vet(request);
      } catch (error) {
        throw ApplicationFailure.nonRetryable(messageOf(error), REFUSED);
      }
    };
    type Answers = Record<string, unknown>;
    setHandler(defineUpdate<number, [Request]>("resume"), resume, { validator });
    setHandler(defineUpdate<void, [Answers]>("answer"), (answers) => void resume({ answers }), {
      validator: (answers) => validator({ answers }),
    });
    setHandler(defineSignal<[Answers]>("answer"), (answers) => {
      try {
        validator({ answers });
        resume({ answers });
      } catch (error) {
        // A signal has no reply, and an error here would stop the whole run.
        log.warn(`A signal was ignored: ${messageOf(error)}`);
        this.print(`! A signal was ignored: ${messageOf(error)}`);
      }
    });
    const unanswered = () => this.journal.history.waiting.filter(({ path }) => !inbox.given.has(path));
    setHandler(defineQuery<Question[]>("waiting"), unanswered);
    setHandler(defineQuery<Status, [number?]>("status"), (from = 0) => ({
      progress: {
        end: progress.end,
        lines: progress.lines.slice(Math.max(0, progress.lines.length - (progress.end - from))),
      },
      ...(inbox.isWaiting && { waiting: this.waiting, refusal: this.refusal }),
    }));
    setHandler(defineQuery<Checks | undefined, [string, unknown]>("checks"), (path, result) =>
      this.host?.checksFor(path, result),
    );
  }

  /** Begins a session, once somebody asks for one. */
  private async open(): Promise<Opening | RunResult<unknown>> {
    await condition(() => !this.inbox.isWaiting || this.isStopped);
    if (this.isStopped) throw new CancelledFailure("The run was stopped.");
    const call = {
      request: this.inbox.begin(),
      known: this.journal.records.length,
      holder: workflowInfo().firstExecutionRunId,
    };
    for (let taskQueue: string | undefined; ; ) {
      const reply = await callActivity(this.program.build, "open", call, { taskQueue }).catch(refuse);
      if ("finished" in reply) return reply.finished;
      if ("opening" in reply) {
        this.hear(reply);
        this.opening = reply.opening;
        return reply.opening;
      }
      taskQueue = reply.elsewhere;
    }
  }

  /** Gives nothing if the session has to go on in a new execution. */
  private async runSession(opening: Opening, isContinued: boolean): Promise<Ending<unknown> | undefined> {
    const { id, journal, inbox, program } = this;
    const { history } = journal;
    // Any other error than Temporal's own fails only this workflow task, which then goes to another worker.
    if (opening.build !== program.build)
      throw new Error(`This session of ${id} needs a worker of the build ${opening.build}.`);
    history.waiting = [];
    setRunFolder(opening.folder);
    // The engine goes through the journal again, but unlike at a resume, a step that has failed stays failed.
    if (isContinued) history.waitedAt = history.lines + 1;
    const known = history.lines;
    const hasNews = () => history.lines > known;
    const pacer = new Pacer(() => hasNews() && !this.isStopped);
    const host = new TemporalHost({ facts: program, opening, journal, inbox, pacer, hear: (news) => this.hear(news) });
    this.host = host;
    this.session = joinSession(opening.terms, {
      id,
      journal,
      environment: environmentOf(program, opening),
      host,
      donor: opening.donor && new MemoryJournal(RUN_FOLDER).appendAll(opening.donor),
      given: inbox.given,
      print: (line) => (!isContinued || hasNews()) && this.print(line),
    });
    if (this.isStopped) this.stop();

    try {
      const ending = await Promise.race([runBody(program.workflow, opening.inputs, this.session), pacer.handover()]);
      await host.files.flush();
      return ending ? await this.close(opening, ending) : undefined;
    } catch (error) {
      if (error instanceof Refusal) await this.close(opening);
      throw error;
    }
  }

  private async close({ build, terms, workspaceQueue, heartbeatMs }: Opening, reached?: Ending<unknown>) {
    const call = { terms, records: this.journal.records.slice(terms.openedAt), ending: reached };
    const reply = await callActivity(build, "close", call, {
      taskQueue: workspaceQueue,
      heartbeatTimeout: heartbeatMs,
    }).catch((error: unknown) => {
      throw ApplicationFailure.nonRetryable(`Cannot save the run's journal: ${messageOf(causeOf(error))}`);
    });
    this.hear(reply);
    if (reply.ending) this.session?.progress.summarize(reply.ending.status);
    return reply.ending;
  }

  private async conclude(
    ending: Ending<unknown>,
    { terms: { keep, skip, only, verbosity } }: Opening,
  ): Promise<Report> {
    const report = { run_id: this.id, ...ending, progress: this.progress };
    if (ending.status === "success") return report;
    if (ending.error) throw ApplicationFailure.nonRetryable(ending.error.message, FAILED, report);
    if (!ending.waiting || this.isStopped) throw new CancelledFailure("The run was stopped.");
    return this.wait(ending.waiting, { keep, skip, only, verbosity });
  }

  /** A run waits in an execution of its own, which has run no program and so suits any later build. */
  private wait(questions: Question[], again: Request): Promise<never> {
    [this.waiting, this.opening] = [questions, undefined];
    this.journal.history.waiting = questions;
    this.inbox.rest(again);
    return this.handOver();
  }

  private handOver(): Promise<never> {
    const { inbox, progress, waiting, refusal, opening } = this;
    const { records } = this.journal;
    const pages = Array.from({ length: Math.ceil(records.length / PAGE_RECORDS) }, (_, page) =>
      records.slice(page * PAGE_RECORDS, (page + 1) * PAGE_RECORDS),
    );
    const args: Arguments = [{}, { inbox: inbox.state, progress, waiting, refusal }, opening, ...pages];
    // A worker that has lost the execution from its memory goes through the whole journal within one workflow task.
    const workflowTaskTimeout = Math.min(TASK_TIMEOUT_MS.usual + records.length, TASK_TIMEOUT_MS.longest);
    return makeContinueAsNewFunc({ workflowTaskTimeout })(...args);
  }

  private hear({ records, lines }: News): void {
    this.journal.appendAll(records);
    for (const line of lines) this.print(line);
  }

  private print(line: string): void {
    this.progress.end++;
    if (this.progress.lines.push(line) > MOST_LOG_LINES) this.progress.lines.shift();
  }
}

function refuse(error: unknown): never {
  throw new Refusal(messageOf(causeOf(error)));
}

/** The worker's environment, as far as the program may see it. */
function environmentOf({ workflow: { meta } }: Program, { variables }: Opening): Environment {
  const environment = new Environment({ name: meta.name, inputs: [] });
  const settings = Object.fromEntries((meta.secrets ?? []).map((name) => [name, referenceTo(name)]));
  return Object.assign(environment, { settings, inherited: variables, secrets: new ReferencedSecrets() });
}
