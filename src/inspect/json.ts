// `--format json`, which docs/inspecting.md describes. Scripts read it: add, never change.
import { isoTime } from "../../runtime-lib/engine/outcome.js";
import type { Attempt } from "./chronicle.js";
import type { Run } from "./read-run.js";
import { durationOf, type PlacedStep, walk } from "./tree.js";

const timeOf = (time: number | undefined) => (time === undefined ? null : isoTime(time));

export function runJson(run: Run) {
  return {
    run_id: run.id,
    workflow: run.workflow ?? null,
    status: run.status,
    started_at: timeOf(run.startedAt),
    ended_at: timeOf(run.endedAt),
    duration_ms: run.durationMs,
    usage: run.usage,
    inputs: run.unpack(run.inputs) ?? null,
    outputs: run.unpack(run.outputs) ?? null,
    error: run.error ?? null,
    waiting: run.waiting,
    resume: run.resume ?? null,
    processes: run.turns.map(({ startedAt, from, to, status }) => ({
      started_at: timeOf(startedAt),
      duration_ms: to - from,
      status,
    })),
    steps: Array.from(walk(run), (step) => stepJson(run, step)),
  };
}

export function stepJson(run: Run, { node, parent }: PlacedStep) {
  const { path, kind, status, outline, attempts, usage } = node;
  const last = status === "skipped" ? undefined : attempts.at(-1);
  return {
    id: path,
    parent: parent?.path ?? null,
    kind,
    label: outline?.label,
    detail: outline?.detail,
    ...attemptJson(run, last),
    status: status === "tolerated" ? "failed" : status,
    attempts: attempts.length,
    total_duration_ms: durationOf(node) ?? null,
    total_usage: usage ?? null,
    earlier_attempts: attempts.filter((attempt) => attempt !== last).map((attempt) => attemptJson(run, attempt)),
  };
}

function attemptJson({ unpack }: Run, attempt: Attempt | undefined) {
  const { status, reason, startedAt, finishedAt, usage, inputs, outputs, error }: Partial<Attempt> = attempt ?? {};
  return {
    status: status === "tolerated" ? "failed" : status,
    tolerated: status === "tolerated" || undefined,
    reason: reason ?? null,
    started_at: timeOf(startedAt),
    finished_at: timeOf(finishedAt),
    duration_ms: (attempt && durationOf({ attempts: [attempt] })) ?? null,
    usage: usage ?? null,
    inputs: unpack(inputs) ?? null,
    outputs: unpack(outputs) ?? null,
    error: error ?? null,
  };
}
