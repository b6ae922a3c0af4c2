// Each provider's real SDK, as bundled into a script, against a mock of its API.
import { json, text } from "node:stream/consumers";
import { LLMock } from "@copilotkit/aimock";
import { expect, onTestFinished, test } from "vitest";
import { PROVIDERS } from "../../src/builtins/providers.js";
import { compiled } from "../support/compile.js";
import { API_KEY, serve } from "../support/model-server.js";
import { exits, outputsOf } from "../support/project.js";

const ANSWER = { verdict: "good", note: null, lines: [{ at: 3 }] };
const CONTENT = JSON.stringify(ANSWER);
const USAGE = {
  ...{ prompt_tokens: 10_000, completion_tokens: 2000, total_tokens: 12_000 },
  ...{ input_tokens: 10_000, output_tokens: 2000 },
  ...{ promptTokenCount: 10_000, candidatesTokenCount: 2000, totalTokenCount: 12_000 },
};

const WORKFLOW = `
step ask type=llm retry=1 {
  prompt: inputs.prompt
  schema: { verdict: { enum: [good, bad] }, note?: string, lines: [{ at: integer }] }
}
output { answer: steps.ask }`;

/** aimock behind a proxy that keeps the requests as they were sent. */
async function serveAimock({ asTool = false }) {
  const mock = new LLMock({ port: 0 });
  const answer = asTool ? { toolCalls: [{ name: "json", arguments: CONTENT }] } : { content: CONTENT };
  mock.addFixturesFromJSON([
    { match: { userMessage: "DENY" }, response: { error: { message: "bad key", type: "auth" }, status: 401 } },
    { match: { userMessage: "CUT" }, response: { ...answer, finishReason: "length" } },
    { match: { userMessage: "RATE" }, response: { ...answer, usage: USAGE } },
  ]);
  await mock.start();
  onTestFinished(() => mock.stop());
  const requests = [];
  const url = await serve(async (request, response) => {
    const body = await text(request);
    requests.push({ headers: request.headers, body: JSON.parse(body) });
    const headers = { "content-type": "application/json" };
    const reply = await fetch(mock.url + request.url, { method: "POST", headers, body });
    response.writeHead(reply.status, headers).end(await reply.text());
  });
  return { url, requests };
}

/** The gateway speaks the AI SDK's own protocol, which aimock does not. */
async function serveGateway() {
  const requests = [];
  const url = await serve(async (request, response) => {
    const body = await json(request);
    requests.push({ headers: request.headers, body });
    const asks = (word: string) => JSON.stringify(body.prompt).includes(word);
    const error = { message: "bad key", type: "authentication_error" };
    const result = {
      content: [{ type: "text", text: CONTENT }],
      finishReason: { unified: asks("CUT") ? "length" : "stop" },
      usage: { inputTokens: { total: 10_000 }, outputTokens: { total: 2000 } },
    };
    response.writeHead(asks("DENY") ? 401 : 200).end(JSON.stringify(asks("DENY") ? { error } : result));
  });
  return { url, requests };
}

const strictChat = (body) => body.response_format.json_schema.strict && body.response_format.json_schema.schema;

/** Each provider's API, by which a script can be seen to hold its SDK. */
const HOSTS = {
  openai: "api.openai.com",
  anthropic: "api.anthropic.com",
  google: "generativelanguage.googleapis.com",
  groq: "api.groq.com",
  mistral: "api.mistral.ai",
  cerebras: "api.cerebras.ai",
  gateway: "ai-gateway.vercel.sh/v",
};

test.each([
  { provider: "openai", model: "gpt-4o-mini", cost: "$0.0027", schemaIn: strictChat },
  {
    provider: "anthropic",
    model: "claude-sonnet-4-5",
    cost: "$0.06",
    schemaIn: (body) => body.output_config.format.schema,
  },
  // An older model answers through a tool. The address has no /v1, as when it is set for Claude Code.
  {
    provider: "anthropic",
    model: "claude-sonnet-4-20250514",
    cost: "$0.06",
    asTool: true,
    path: "",
    schemaIn: (body) => body.tools[0].input_schema,
  },
  {
    provider: "google",
    model: "gemini-2.5-flash",
    cost: "$0.008",
    path: "/v1beta",
    schemaIn: (body) => body.generationConfig.responseSchema,
  },
  { provider: "groq", model: "openai/gpt-oss-120b", cost: "$0.002", schemaIn: strictChat },
  { provider: "mistral", model: "mistral-large-latest", cost: "$0.0", schemaIn: strictChat },
  { provider: "cerebras", model: "gpt-oss-120b", cost: "$0.005", schemaIn: strictChat },
  { provider: "gateway", model: "openai/gpt-4o-mini", cost: "$0.0027", schemaIn: (body) => body.responseFormat.schema },
])("$provider with $model", async ({ provider, model, cost, path = "/v1", asTool, schemaIn }) => {
  const project = await compiled(
    `inputs:\n  prompt: string\nllm: { provider: ${provider}, model: ${model} }`,
    WORKFLOW,
  );
  const script = project.read("skill.mjs");
  expect(Object.keys(HOSTS).filter((name) => script.includes(HOSTS[name]))).toEqual([provider]);

  const { url, requests } = provider === "gateway" ? await serveGateway() : await serveAimock({ asTool });
  const { keyVariable } = PROVIDERS.get(provider);
  Object.assign(project.env, { [keyVariable]: API_KEY, [`${provider.toUpperCase()}_BASE_URL`]: url + path });

  const result = await project.run("--input", '{"prompt":"RATE it."}');
  expect(outputsOf(result)).toEqual({ answer: { verdict: "good", lines: [{ at: 3 }] } });
  expect(result.stderr).toContain(cost);
  expect(result.stderr).toMatch(/12[,.]?0*k? tokens|10[,.]?0*k? in/);
  expect(JSON.stringify(requests[0].headers)).toContain(API_KEY);
  expect(JSON.stringify(requests[0].body)).toContain("Guidance.");
  expect(schemaIn(requests[0].body).required).toEqual(["verdict", "note", "lines"]);

  expect(exits(1, await project.run("--input", '{"prompt":"DENY"}')).stderr).toContain(`Check ${keyVariable}`);
  expect(requests).toHaveLength(2);
  expect(exits(1, await project.run("--input", '{"prompt":"CUT"}')).stderr).toContain("token limit");
  expect(requests).toHaveLength(4);
});
