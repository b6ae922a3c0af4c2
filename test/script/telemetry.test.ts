import type { ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { agent, crash, HANG, withAgent } from "../agents/stand-in.js";
import { compiled } from "../support/compile.js";
import { API_KEY, OPENAI, serve, serveModel } from "../support/model-server.js";
import { exits, type Project } from "../support/project.js";

const ONE = 'step one type=cli { command: "true" }';
const TO_FILE = ["--telemetry-output", "out/spans.jsonl"];

const valuesOf = (attributes) => Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

function spansIn(lines: string[]) {
  return lines
    .flatMap((line) => JSON.parse(line).resourceSpans[0].scopeSpans[0].spans)
    .map((span) => ({ ...span, ...valuesOf(span.attributes) }));
}

const savedSpans = (project: Project) => spansIn(project.lines("out/spans.jsonl"));

test("a run is one trace through waits and failures, with each step under its group", async () => {
  const project = await compiled(
    "",
    `${ONE}
step ask type=human_input {\n  each: [a, b]\n  prompt: "{{ item }}?"\n}
step last type=cli { command: "test -e mended" }`,
  );
  exits(3, await project.run("--answer", "ask[0]=y", ...TO_FILE));
  exits(1, await project.run("--resume", "--answer", "ask[1]=y", ...TO_FILE));
  project.write("mended", "");
  exits(0, await project.run("--resume", ...TO_FILE));

  const spans = savedSpans(project);
  const labels = new Map(spans.map((span) => [span.spanId, span["wfc.step.path"] ?? span["wfc.run.status"]]));
  expect(labels.size).toBe(spans.length);
  expect(spans.map((span) => [labels.get(span.spanId), labels.get(span.parentSpanId), span.status?.code])).toEqual([
    ["halted_on_input", undefined, undefined],
    ["one", "halted_on_input", undefined],
    ["ask[0]", "ask", undefined],
    ["halted_on_error", "halted_on_input", 2],
    ["ask", "halted_on_error", undefined],
    ["ask[1]", "ask", undefined],
    ["last", "halted_on_error", 2],
    ["success", "halted_on_input", undefined],
    ["last", "success", undefined],
  ]);
  for (const span of spans) {
    expect(span.traceId).toBe(spans[0].traceId);
    expect(`${span.traceId} ${span.spanId} ${span.startTimeUnixNano}`).toMatch(/^[\da-f]{32} [\da-f]{16} \d{19}$/);
    expect(span.endTimeUnixNano >= span.startTimeUnixNano).toBe(true);
  }

  // A finished run gives its whole trace again.
  const { stderr } = exits(0, await project.run("--resume", spans[0]["wfc.run.id"], "--telemetry"));
  expect(spansIn(stderr.match(/^\{.*/gm))).toEqual(spans);
});

test("each token is counted once, and neither prompts nor secrets are sent", async () => {
  const project = await compiled(
    OPENAI,
    `step rate type=llm {\n  prompt: "Private words."\n  schema: { rating: number }\n  retry: 1\n}
step leak type=cli { command: 'echo "$OPENAI_API_KEY" >&2; exit 1' }`,
  );
  await serveModel(project, (_, count) => (count < 3 ? { rating: "bad" } : { rating: 1 }));
  exits(1, await project.run(...TO_FILE));
  exits(1, await project.run("--resume", ...TO_FILE));
  const calls = savedSpans(project).filter(({ name }) => name === "rate");
  expect(calls).toMatchObject([
    { "wfc.step.attempts": "2", "gen_ai.usage.input_tokens": "200", "error.type": "verification_failed" },
    {
      ...{ kind: 3, "gen_ai.operation.name": "chat", "gen_ai.provider.name": "openai" },
      ...{ "gen_ai.request.model": "gpt-4o-mini", "gen_ai.usage.input_tokens": "100" },
      ...{ "gen_ai.usage.output_tokens": "20", "wfc.step.cost_usd": expect.any(Number) },
    },
  ]);
  expect(project.read("out/spans.jsonl")).toContain("<secret OPENAI_API_KEY>");
  expect(project.read("out/spans.jsonl")).not.toMatch(new RegExp(`${API_KEY}|Private words`));
});

test("the work of a killed process is reported by the next", async () => {
  const project = await withAgent(`${agent("fix")}\nstep wait type=cli { command: '${HANG}' }`, [""]);
  await crash(project);
  exits(0, await project.run("--resume", ...TO_FILE));
  expect(savedSpans(project)).toMatchObject([
    { name: "sample" },
    { name: "fix", "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "claude", "wfc.step.cost_usd": 0.25 },
    { name: "wait" },
  ]);
});

describe("a collector", () => {
  async function collector(
    project: Project,
    answer = (response: ServerResponse, _count: number) => response.end("{}"),
  ) {
    const requests = [];
    project.env.OTEL_EXPORTER_OTLP_ENDPOINT = await serve(async (request, response) => {
      const { url, headers } = request;
      const body = await buffer(request);
      requests.push({ url, headers, body: String(headers["content-encoding"] ? gunzipSync(body) : body) });
      answer(response, requests.length);
    });
    return requests;
  }

  test("gets the spans in batches, as the variables say, and once", async () => {
    const project = await compiled(
      "",
      `step list type=transform {\n  expr: "Array.from({ length: 600 }, (_, n) => n)"\n  out: [number]\n}
step echo type=transform {\n  each: steps.list\n  input: item\n  expr: input\n}`,
    );
    const requests = await collector(project, (response, count) => response.writeHead(count === 1 ? 503 : 200).end());
    project.env.OTEL_EXPORTER_OTLP_ENDPOINT += "/base/";
    Object.assign(project.env, {
      OTEL_EXPORTER_OTLP_HEADERS: "authorization=Basic%20YQ==, x-team = a",
      OTEL_EXPORTER_OTLP_TRACES_COMPRESSION: "gzip",
      OTEL_EXPORTER_OTLP_TIMEOUT: "30000",
      OTEL_RESOURCE_ATTRIBUTES: "service.name=loses,team=a%2Cb%",
      OTEL_SERVICE_NAME: "wins",
    });
    for (const _ of [1, 2])
      expect(exits(0, await project.run("--run-id", "r")).stderr).not.toMatch(/telemetry|traceId/);
    expect(requests.map(({ body }) => spansIn([body]).length)).toEqual([512, 512, 91]);
    expect(requests[1]).toMatchObject({
      url: "/base/v1/traces",
      headers: { authorization: "Basic YQ==", "x-team": "a", "content-type": "application/json" },
    });
    const { resource } = JSON.parse(requests[1].body).resourceSpans[0];
    expect(valuesOf(resource.attributes)).toEqual({ "service.name": "wins", team: "a,b%" });
  });

  test("for traces is taken as it is, and can be switched off", async () => {
    const project = await compiled("", ONE);
    const requests = await collector(project);
    const base = { ...project.env };
    for (const more of [
      { OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${base.OTEL_EXPORTER_OTLP_ENDPOINT}/own` },
      { OTEL_SDK_DISABLED: "TRUE" },
      { OTEL_SDK_DISABLED: "", OTEL_TRACES_EXPORTER: "none" },
    ]) {
      Object.assign(project.env, more);
      exits(0, await project.run());
    }
    expect(requests.map(({ url }) => url)).toEqual(["/own"]);
  });

  test.each([
    ["did not answer in time", () => {}],
    ["socket hang up", (response) => response.destroy()],
    ["answered 401", (response) => response.writeHead(401).end()],
    ["answered 307", (response) => response.writeHead(307, { location: "/elsewhere" }).end()],
    ["answered 429", (response) => response.writeHead(429, { "retry-after": "3600" }).end()],
  ])("fails no run: %s", async (message, answer) => {
    const project = await compiled("", ONE);
    const requests = await collector(project, answer);
    project.env.OTEL_EXPORTER_OTLP_TIMEOUT = "1500";
    const { stderr } = exits(0, await project.run(...TO_FILE));
    expect(stderr).toMatch(new RegExp(`Could not export telemetry: .*${message}`));
    expect([requests.length, savedSpans(project).length]).toEqual([1, 2]);
  });
});
