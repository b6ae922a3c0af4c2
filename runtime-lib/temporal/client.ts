// `client.mjs`: a script's command line, for a run that workers make.
import { existsSync } from "node:fs";
import { Client, Connection } from "@temporalio/client";
import type { Question, RunOptions, RunResult } from "../api.js";
import { acceptDecision, gateAt } from "../engine/answer-rules.js";
import type { execute } from "../engine/execute.js";
import { acceptAnswer, requiredFields } from "../engine/gate-answers.js";
import { admitInputs } from "../engine/inputs.js";
import type { Audience } from "../engine/session.js";
import { Environment } from "../environment.js";
import { Refusal } from "../errors.js";
import { REFERENCE, valueOfString } from "../journal/payloads.js";
import type { Packed } from "../journal/records.js";
import { journalFile, locateRun, readHistory } from "../journal/runs.js";
import { printable } from "../progress/format.js";
import { start } from "../script/main.js";
import { STDERR, writeLine } from "../script/streams.js";
import type { Secrets } from "../secrets.js";
import { shellQuote } from "../shell-quote.js";
import { mapStrings } from "../values.js";
import type { Meta } from "../workflow.js";
import { joinCluster } from "./cluster.js";
import { DEFAULT_SHARED_FOLDER } from "./codec.js";
import { WorkflowPayloads, withoutSecrets } from "./payloads.js";
import type { Program, Request } from "./protocol.js";
import { ReferencedSecrets } from "./references.js";
import { RemoteRun } from "./remote-run.js";

const DETACHED = 130;

export function startClient({ workflow }: Program): void {
  let command = "";
  start(workflow, {
    engine: (({ meta }, inputs, options = {}, audience = {}) => {
      command = audience.command ?? "";
      return runRemotely(meta, inputs, options, audience);
    }) as typeof execute,
    conclude(result) {
      if (!("isDetached" in result)) return undefined;
      const id = shellQuote(result.run_id);
      writeLine(
        STDERR,
        `The run goes on. Follow it with:\n  ${command} --resume ${id}\nStop it with:\n  temporal workflow cancel --workflow-id ${id}`,
      );
      return DETACHED;
    },
  });
}

async function runRemotely(
  meta: Meta,
  inputs: unknown,
  options: RunOptions,
  audience: Audience,
): Promise<RunResult<unknown>> {
  const { runsDir = DEFAULT_SHARED_FOLDER, runId, resume, signal = new AbortController().signal, ...flags } = options;
  const { secrets, settings } = new Environment(meta, options.env);
  // Whether a run that is named exists is for the workers to say: it may not have come to one yet.
  const named = typeof resume === "string" && runId === undefined ? { runId: resume } : { runId, resume };
  const { id, folder } = locateRun(meta.name, { ...named, runsDir });
  const request: Request = {
    ...flags,
    inputs,
    resume: resume === undefined ? undefined : true,
    verbosity: audience.verbosity,
  };
  assertNoSecret(request, secrets);
  if (runId === undefined && resume === undefined) admitInputs(meta, inputs);

  const { taskQueue, ...cluster } = await joinCluster(meta, runsDir, (connection) => Connection.connect(connection));
  const payloads = new WorkflowPayloads(folder, secrets);
  const unpack = (packed: Packed) => withoutSecrets(folder).unpack(packed);
  const run = new RemoteRun(new Client(cluster), id, taskQueue, (line) =>
    audience.display?.print(printable(String(unpack(line)))),
  );
  const attend = async (): Promise<RunResult<unknown>> => {
    for (let next: Request | undefined = { ...request, command: audience.command }; ; ) {
      const result = revealed(await run.attend(next), payloads, settings);
      const answers: Request["answers"] = await ask(meta, result.waiting ?? [], audience, secrets, signal);
      if (!answers) {
        if (result.status === "success" && !run.hasSeenWork)
          audience.display?.print(`The run ${id} has already finished.`);
        // For telemetry, and for the report to a CI job.
        const isShared = existsSync(journalFile(folder));
        if (isShared)
          audience.opened?.({
            journal: { folder, history: readHistory(folder), unpack, isTouched: run.hasSeenWork },
            secrets,
          });
        return result;
      }
      next = {
        answers,
        resume: true,
        command: audience.command,
        verbosity: audience.verbosity,
        keep: flags.keep,
        skip: flags.skip,
        only: flags.only,
      };
    }
  };
  const detached = new Promise<RunResult<unknown> & { isDetached: true }>((resolve) => {
    signal.addEventListener("abort", () =>
      resolve({ run_id: id, status: "canceled", outputs: null, isDetached: true }),
    );
  });
  if (signal.aborted) throw new Refusal("Stopped before the run was started.");
  return Promise.race([attend(), detached]);
}

/** A worker may have another value under the same name, so a reference would not do. */
function assertNoSecret(value: unknown, secrets: Secrets): void {
  const refuse = ({ name }: { name: string }): never => {
    throw new Refusal(
      `The value of ${name} is a secret, and would be kept in Temporal's history. Set it for the workers, and have the workflow name it under \`secrets\`.`,
    );
  };
  const search = (text: string) => secrets.rewrite(text, refuse);
  mapStrings(value, search, search, (number) => secrets.nameOfNumber(number) && search(`${number}`));
}

/** Puts back the secrets that this process has too. */
function revealed(
  result: RunResult<unknown>,
  payloads: WorkflowPayloads,
  settings: Environment["settings"],
): RunResult<unknown> {
  const { redact } = new ReferencedSecrets();
  const missing = new Set<string>();
  const reveal = (reference: string, form: string, name: string) => {
    if (!form.startsWith("secret") || settings[name]) return payloads.resolve(reference);
    missing.add(name);
    return redact(reference);
  };
  const whole = mapStrings(result, (text) =>
    valueOfString(text, text.replace(REFERENCE, reveal)),
  ) as RunResult<unknown>;
  for (const name of missing)
    writeLine(
      STDERR,
      `The outputs hold the secret ${name}, which is not set here. They show <secret ${name}> in its place.`,
    );
  return whole;
}

/** Gives nothing if there is nobody to ask, or they answer nothing. */
async function ask(meta: Meta, questions: Question[], { asker }: Audience, secrets: Secrets, signal: AbortSignal) {
  const answers = new Map<string, string>();
  for (const question of questions) {
    const { path, choices } = question;
    const gate = gateAt(meta, path);
    const accept = (answer: string) => {
      assertNoSecret(answer, secrets);
      if (gate) acceptAnswer(path, answer, { ...gate, choices });
      else acceptDecision(path, answer);
      return answer;
    };
    const answer = await asker?.(
      { ...question, fields: gate?.validate && requiredFields(gate.validate) },
      accept,
      signal,
    );
    if (answer !== undefined) answers.set(path, answer);
  }
  return answers.size > 0 ? Object.fromEntries(answers) : undefined;
}
