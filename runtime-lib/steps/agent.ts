import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import type { AgentCli, AgentOptions, Reply } from "../agents/cli.js";
import { converse, isBetweenCalls, type Restarts, type Talk } from "../agents/conversation.js";
import type { AgentProgram } from "../agents/programs.js";
import type { QuestionChannel } from "../agents/questions.js";
import { earlierSummaries } from "../agents/summaries.js";
import type { Attempt, Product, Task } from "../engine/action.js";
import { argumentError, StepError, verificationError } from "../errors.js";
import { parseExactJson } from "../exact-json.js";
import { readAnswer } from "../models/answer.js";
import type { Price } from "../models/price.js";
import { variablesOf } from "../processes/variables.js";
import type { Validator } from "../validator.js";
import { isRegularFile } from "../workspace/changes.js";
import { replaceFile } from "../workspace/files.js";
import { outOfScope, uncommitted } from "../workspace/scope.js";
import type { Watch } from "../workspace/watch.js";
import { watching } from "../workspace/watching.js";

export interface AgentStep extends AgentProgram, AgentOptions {
  prompt: string;
  input?: unknown;
  cwd?: string;
  env?: Record<string, unknown>;
  conversation?: string;
  continuations?: number;
  restarts?: Restarts;
  questions?: QuestionChannel;
  validate?: Validator;
  price?: Price;
  /** Of the CLIs that the run may choose, those whose cost is not known. */
  unpriced?: AgentCli[];
  /** The agent is shown the summaries of the agent steps that have finished. */
  summaries?: boolean;
  /** Patterns of the paths that it may change, from its folder. */
  allowedPaths?: RegExp[];
  /** Patterns of the paths that it must not leave uncommitted. */
  committedPaths?: RegExp[];
  reset?: boolean;
  exclusive?: string[];
  /** The step's own folder, under the run's artifacts. */
  folder?: string;
}

/** Hands a task to a coding agent. One without tools only answers, and has no workspace to watch. */
export function agent<T>(step: AgentStep): Task<T> {
  const { prompt, input, model, systemPrompt, conversation, cwd, validate } = step;
  const env = step.env && variablesOf(step.env);
  return {
    kind: "agent",
    effect: "local",
    inputs: {
      cli: step.program ?? step.cli.programs[0],
      model,
      prompt,
      input,
      system_prompt: systemPrompt,
      conversation,
      cwd,
      env,
    },
    place: { cwd, env },
    validate,
    resultFrom: (stdout) => (step.format ? parseExactJson(stdout) : { summary: stdout.trim(), artifacts: [] }),
    perform(attempt) {
      assertPriced(attempt, step);
      if (cwd) assertNoDetour(attempt, cwd);
      if (step.allowedTools?.length === 0) return converse(attempt, talkOf<T>(step, attempt));
      const settings = {
        cwd,
        reset: step.reset,
        exclusive: step.exclusive,
        isJudged: step.allowedPaths !== undefined,
        isIntact: isBetweenCalls(attempt),
      };
      return watching(attempt, settings, async (watch) => {
        const product = await converse(attempt, talkOf<T>(step, attempt, watch), { afresh: watch.isFresh });
        const dirty = step.committedPaths && (await uncommitted(watch, step.committedPaths));
        if (dirty?.length)
          throw verificationError(`These files have to be committed when the agent ends: ${dirty.join(", ")}`);
        // Under the watch, so that a failure is reset and the hook's changes are carried with the agent's.
        await attempt.accept();
        return { ...product, isAccepted: true };
      });
    },
  };
}

function assertPriced(attempt: Attempt, { cli, unpriced }: AgentStep): void {
  if (!unpriced?.includes(cli) || attempt.assertBudget().every(({ maxUsd }) => maxUsd === undefined)) return;
  throw argumentError(
    `The price of the model that ${cli.programs[0]} uses is not known, so a budget in dollars cannot be kept. ` +
      "Give the step `price: { input: …, output: … }` (dollars per million tokens), or choose another CLI.",
  );
}

/** A link, as one that an earlier agent made, must not take an agent out of the folder that its author put it in. */
function assertNoDetour({ environment, run }: Attempt, cwd: string): void {
  const folder = resolve(environment.cwd, cwd);
  const isIn = (root: string, path: string) => !`${relative(root, path)}/`.startsWith("../");
  if (isAbsolute(cwd) || !isIn(environment.cwd, folder) || !existsSync(folder)) return;
  const real = realpathSync(folder);
  if ([environment.cwd, run.artifacts].some((root) => root && isIn(realpathSync(root), real))) return;
  throw argumentError(`The folder ${cwd} is outside the one that the run started in: a link leads to ${real}.`);
}

function talkOf<T>(step: AgentStep, attempt: Attempt, watch?: Watch): Talk<Product<T>> {
  const { environment, run } = attempt;
  const { cli, program, price, continuations, restarts, questions } = step;
  const cwd = resolve(environment.cwd, step.cwd ?? "");
  // `fix[2]/build` logs as `build-iter-2`.
  const name = attempt.path.replace(/^.*\[(\d+)\]\/([^/[]+)$/, "$2-iter-$1").replaceAll("/", "-");
  const log = run.artifacts && join(run.artifacts, "logs", name);
  const stream = run.artifacts && step.folder && join(run.artifacts, step.folder, "stream.log");
  const logs = [log && `${log}.jsonl`, stream].filter((file): file is string => Boolean(file));
  const extraFolders = run.artifacts && relative(cwd, run.artifacts).startsWith("..") ? [run.artifacts] : [];
  const env = variablesOf(step.env ?? {});
  return {
    call: { cli, program, price, logs },
    request: {
      ...step,
      prompt: promptOf(step, attempt),
      conversation: step.conversation || undefined,
      cwd,
      env,
      extraFolders,
      takesQuestions: questions !== undefined,
    },
    continuations,
    restarts,
    questions,
    startOver: () => watch?.startOver(),
    async judge(reply) {
      if (log) replaceFile(`${log}.json`, `${JSON.stringify(environment.secrets.redactValue(reply), null, 2)}\n`);
      return judge<T>(step, attempt, reply, watch);
    },
  };
}

async function judge<T>(step: AgentStep, attempt: Attempt, reply: Reply, watch: Watch | undefined) {
  const artifacts = watch ? await writtenFiles(watch) : [];
  const strays = watch && step.allowedPaths ? await outOfScope(watch, step.allowedPaths) : [];
  const misses: string[] = [];
  if (strays.length > 0)
    misses.push(`[scope_check] these changes are outside the allowed paths, and must be undone: ${strays.join(", ")}`);
  let value: Product<T> | undefined;
  try {
    value = { value: resultOf<T>(step, reply, artifacts), text: reply.text, artifacts, isVerified: true };
    misses.push(...(await attempt.missesOf(value)));
  } catch (error) {
    if (!(error instanceof StepError) || error.failure.reason !== "verification_failed") throw error;
    misses.push(error.message);
  }
  if (misses.length > 0) await watch?.disownLaterChanges();
  return { value, misses };
}

/** Those in the step's own folder. */
async function writtenFiles(watch: Watch): Promise<string[]> {
  const { changes } = await watch.look();
  return changes
    .filter(({ after }) => isRegularFile(after))
    .map(({ path }) => watch.fromFolder(path))
    .filter((path) => !path.startsWith("../"));
}

function promptOf({ prompt, input, summaries }: AgentStep, attempt: Attempt): string {
  const { feedback } = attempt;
  return [
    summaries && earlierSummaries(attempt),
    prompt,
    input !== undefined && `input:\n${JSON.stringify(input)}`,
    feedback?.reason === "verification_failed" && `An earlier attempt at this was not accepted. ${feedback.message}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function resultOf<T>({ format, validate }: AgentStep, { text = "", structured }: Reply, artifacts: string[]): T {
  if (!format || !validate) return { summary: text, artifacts } as T;
  return readAnswer<T>(structured === undefined ? text : JSON.stringify(structured), format, validate);
}
