import { setTimeout as sleep } from "node:timers/promises";
import type { Attempt } from "../engine/action.js";
import { listMisses, StepError, verificationError } from "../errors.js";
import { field, text } from "../values.js";
import { type CallResult, type CallSettings, callAgent } from "./call.js";
import type { AgentRequest, Reply } from "./cli.js";
import { awaitReply, postQuestion, type QuestionChannel } from "./questions.js";

const LONGEST_QUOTE = 1500;

/** Further calls with the same command line, within one attempt. */
export interface Restarts {
  times: number;
  delayMs?: number;
  /** Without it, any call that gives no result, or an error, is made again. */
  on?: "crash";
}

export interface Talk<T> {
  call: CallSettings;
  request: Omit<AgentRequest, "attach">;
  continuations?: number;
  restarts?: Restarts;
  questions?: QuestionChannel;
  /** Before the first call is made again. A later call builds on the work of those before it. */
  startOver?(): Promise<void> | undefined;
  /** Turns a reply into the step's result, and lists what is wrong with that. */
  judge(reply: Reply): Promise<{ value?: T; misses: string[] }>;
}

/** Where the conversation stands. Each change is journaled, so that a crash repeats no finished call or question. */
interface Standing {
  /** The prompt that it began with. A step that was edited since starts over. */
  opening: string;
  prompt: string;
  conversation?: string;
  isFollowUp?: boolean;
  continued: number;
  reported?: Reply["usage"];
  reply?: CallResult;
  isPosted?: boolean;
}

const noteOf = (attempt: Attempt) => `conversation ${attempt.number}`;

/** Whether the agent was between calls when the run was cut off, so that the workspace is as it meant to leave it. */
export function isBetweenCalls(attempt: Attempt): boolean {
  return attempt.recall<Standing>(noteOf(attempt))?.reply !== undefined;
}

/** Calls the agent, and goes on in the same conversation until its work passes or no continuation is left. */
export async function converse<T>(attempt: Attempt, talk: Talk<T>, { afresh = false } = {}): Promise<T> {
  const { request, continuations = 0 } = talk;
  const recalled = afresh ? undefined : attempt.recall<Standing>(noteOf(attempt));
  let standing: Standing =
    recalled?.opening === request.prompt
      ? recalled
      : { opening: request.prompt, prompt: request.prompt, conversation: request.conversation, continued: 0 };
  const advance = (change: Partial<Standing>) => {
    standing = { ...standing, ...change };
    attempt.remember(noteOf(attempt), standing);
  };

  for (;;) {
    const reply = standing.reply ?? (await callWithRestarts(attempt, talk, standing));
    if (!standing.reply) advance({ reply });
    const goOn = (prompt: string, continued = standing.continued) =>
      advance({
        prompt,
        continued,
        conversation: reply.conversation,
        isFollowUp: true,
        // A call that was stopped for a question has reported nothing.
        reported: reply.usage ?? standing.reported,
        reply: undefined,
        isPosted: false,
      });

    if (reply.question !== undefined) {
      const { questions } = talk;
      if (!questions || !reply.conversation) throw unanswerable(reply.question);
      if (!standing.isPosted) await postQuestion(attempt, questions, reply.question);
      advance({ isPosted: true });
      goOn(await attempt.untimed(() => awaitReply(attempt, questions)));
      continue;
    }

    const mayContinue = standing.continued < continuations && reply.conversation !== undefined;
    // A call that ended in an error, such as its turn limit, may still be helped along.
    if (reply.error !== undefined && (!mayContinue || reply.text === undefined || reply.trouble))
      throw callError(reply);
    const { value, misses } = await talk.judge(reply);
    if (misses.length === 0 && reply.error !== undefined) throw callError(reply);
    if (misses.length === 0 && value !== undefined) return value;
    if (!mayContinue) throw verificationError(`Verification failed:\n${listMisses(misses)}${quote(attempt, reply)}`);
    const count = standing.continued + 1;
    attempt.notice(`missed a check, and goes on (${count}/${continuations}).`);
    goOn(`Validation failed (continuation ${count}/${continuations}):\n${listMisses(misses)}\nFix these.`, count);
  }
}

async function callWithRestarts<T>(
  attempt: Attempt,
  { call, request, restarts, startOver }: Talk<T>,
  { prompt, conversation, isFollowUp, reported }: Standing,
): Promise<CallResult> {
  const { times = 0, delayMs = 0, on } = restarts ?? {};
  const { signal } = attempt;
  for (let restarted = 0; ; restarted++) {
    attempt.assertBudget();
    const reply = await callAgent(attempt, { ...call, reported }, { ...request, prompt, conversation, isFollowUp });
    if (reply.denied) attempt.notice(`was refused the use of ${[...new Set(reply.denied)].join(", ")}.`);
    const mayRestart = restarted < times && reply.trouble !== "quota" && (on === undefined || reply.trouble === on);
    if (reply.error === undefined || !mayRestart) return reply;
    if (conversation) reported = reply.usage ?? reported;
    attempt.notice(`calls the agent again (${restarted + 1}/${times}): ${reply.error.split("\n")[0]}`);
    if (!isFollowUp) await startOver?.();
    await sleep(delayMs, undefined, { signal }).catch(() => signal.throwIfAborted());
  }
}

function callError({ error = "", trouble }: CallResult): StepError {
  const message = trouble === "quota" ? `The agent is out of quota: ${error}` : error;
  return new StepError({
    name: "AgentError",
    message,
    reason: trouble === "crash" ? "crashed" : "worker_error",
    permanent: trouble === "quota",
  });
}

function unanswerable(question: unknown): StepError {
  const message = `The agent asked a question, and this step has no way to pass it on: ${text(field(question, "question") ?? question)}`;
  return new StepError({ name: "QuestionError", message, reason: "worker_error", permanent: true });
}

function quote({ environment }: Attempt, reply: Reply): string {
  const said = environment.secrets.redact(reply.text ?? "").trim();
  return said ? `\nThe agent said: ${said.length > LONGEST_QUOTE ? `…${said.slice(-LONGEST_QUOTE)}` : said}` : "";
}
