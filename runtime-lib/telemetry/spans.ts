// A run's spans, as OTLP JSON. They are worked out from the journal, so a resume continues the same trace.
import { readFileSync } from "node:fs";
import type { Failure } from "../api.js";
import type { OpenRun } from "../engine/session.js";
import { digest } from "../journal/blobs.js";
import { History, type StepHistory } from "../journal/history.js";
import { decodeJournal } from "../journal/lines.js";
import { type EndRecord, GROUP_KINDS, type SpendRecord } from "../journal/records.js";
import { journalFile } from "../journal/runs.js";
import { enclosingPaths, patternOf } from "../paths.js";
import { modelAttributes } from "./gen-ai.js";

type Attributes = Record<string, string | number | undefined>;

const KIND_INTERNAL = 1;
const KIND_CLIENT = 3;
const STATUS_ERROR = 2;

/** The GenAI conventions' names for kinds of step. */
const OPERATIONS: Attributes = { llm: "chat", agent: "invoke_agent", tool: "execute_tool" };

export const encodeAttributes = (attributes: Attributes, { secrets }: OpenRun) =>
  Object.entries(attributes)
    .filter(([, value]) => value !== undefined && value !== "")
    .map(([key, value]) => ({
      key,
      // 64-bit integers are strings in OTLP's JSON.
      value:
        typeof value === "string"
          ? { stringValue: secrets.redact(value) }
          : key.endsWith("_usd")
            ? { doubleValue: value }
            : { intValue: `${value}` },
    }));

/**
 * A turn lasts until the run ends, in whatever way, so it takes in the work of processes that were killed.
 * The first turn's span is the root. Gives the spans of the last turn, or of all if this process had none.
 */
export function spansOf(runId: string, run: OpenRun): object[] {
  const { journal } = run;
  const { header } = journal.history;
  const traceId = digest([`${[header?.workflow, runId, header?.at]}`]);
  const spanId = (...parts: unknown[]) => digest([`${[traceId, parts]}`]).slice(16);
  // A group keeps its ID through its attempts, for the steps in it that earlier turns have reported.
  const idOf = ({ start, startedAt }: StepHistory) =>
    spanId(start.path, GROUP_KINDS.includes(start.kind) ? startedAt : start.line);
  const span = (from: number, { at, error }: { at: number; error?: Failure }, attributes: Attributes) => ({
    traceId,
    kind: attributes["gen_ai.operation.name"] === "chat" ? KIND_CLIENT : KIND_INTERNAL,
    startTimeUnixNano: `${from}000000`,
    endTimeUnixNano: `${at}000000`,
    attributes: encodeAttributes({ "wfc.run.id": runId, ...attributes, "error.type": error?.reason }, run),
    status: error && { code: STATUS_ERROR, message: error.message.slice(0, 1000) },
  });

  const history = new History();
  /** The charges that no span has reported yet, by path. */
  const charges = new Map<string, SpendRecord[]>();
  let spans: object[] = [];
  let turn: { line: number; at?: number } = { line: 0 };

  function stepAttributes({ start, finish }: StepHistory): Attributes {
    const { path, kind, attempt } = start;
    const operation = OPERATIONS[kind];
    const own = charges.get(path) ?? [];
    charges.delete(path);
    return {
      "wfc.step.path": path,
      "wfc.step.kind": kind,
      "wfc.step.status": finish?.status,
      "wfc.step.attempts": attempt,
      "gen_ai.operation.name": operation,
      ...(operation && kind !== "tool" && modelAttributes(journal.unpack(start.inputs), own)),
    };
  }

  function endTurn(end: EndRecord): void {
    spans.push({
      name: header?.workflow,
      spanId: spanId(turn.line),
      parentSpanId: turn.line ? spanId(0) : undefined,
      ...span(turn.at ?? end.at, end, { "wfc.run.status": end.status }),
    });
    for (const [path, step] of history.steps) {
      const { finish } = step;
      if (!finish || finish.line < turn.line) continue;
      const parent = enclosingPaths(path)
        .map((outer) => history.steps.get(outer))
        .findLast((outer) => outer && outer !== step);
      spans.push({
        name: patternOf(path),
        spanId: idOf(step),
        parentSpanId: parent ? idOf(parent) : spanId(turn.line),
        ...span(step.startedAt, finish, stepAttributes(step)),
      });
    }
    turn = { line: history.lines };
  }

  const file = journalFile(journal.folder);
  decodeJournal(readFileSync(file), file, (record) => {
    history.apply(record);
    if (record.type === "open") {
      turn.at ??= record.at;
      if (journal.isTouched) spans = [];
    }
    if (record.type === "spend") charges.set(record.path, [...(charges.get(record.path) ?? []), record]);
    if (record.type === "end") endTurn(record);
  });
  return spans;
}
