import { appendFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { OpenRun } from "../engine/session.js";
import { STDERR, writeLine } from "../script/streams.js";
import type { Meta } from "../workflow.js";
import { collectorUrl, readPairs, sendToCollector } from "./collector.js";
import { encodeAttributes, spansOf } from "./spans.js";

/** Spans a request, as in OpenTelemetry's SDKs. */
const BATCH_SIZE = 512;

export interface Destinations {
  stderr: boolean;
  file?: string;
}

export async function exportTrace(meta: Meta, runId: string, run: OpenRun, { stderr, file }: Destinations) {
  // The collector has had the spans of a run that was finished already.
  const url = run.journal.isTouched && collectorUrl();
  if (!stderr && !file && !url) return;
  const { OTEL_RESOURCE_ATTRIBUTES, OTEL_SERVICE_NAME } = process.env;
  const given = readPairs(OTEL_RESOURCE_ATTRIBUTES);
  const service = OTEL_SERVICE_NAME || given["service.name"] || meta.name;
  const resource = { attributes: encodeAttributes({ ...given, "service.name": service }, run) };
  const scope = { name: "wfc", version: meta.compiler };
  const spans = spansOf(runId, run);
  const requests: string[] = [];
  while (spans[0])
    requests.push(
      JSON.stringify({ resourceSpans: [{ resource, scopeSpans: [{ scope, spans: spans.splice(0, BATCH_SIZE) }] }] }),
    );
  const lines = requests.join("\n");
  // A run whose end could not be recorded has no spans.
  if (!lines) return;

  if (stderr) writeLine(STDERR, lines);
  try {
    if (file) {
      mkdirSync(dirname(file), { recursive: true });
      appendFileSync(file, `${lines}\n`);
    }
  } finally {
    if (url) await sendToCollector(url, requests);
  }
}
