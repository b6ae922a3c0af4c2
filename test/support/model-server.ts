import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import type { Project } from "./project.js";
import { strictViolations } from "./strict-schema.js";

export const OPENAI = "llm: { provider: openai, model: gpt-4o-mini }";
export const API_KEY = "sk-test-0123456789abcdef";

/** The model's answer, or with `$status` an HTTP error, or with `$finish` a text that ends for that reason. */
type Reply = unknown;

/** Serves HTTP on loopback until the test ends, and gives its address. */
export async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/**
 * Serves OpenAI's chat completions on loopback for `project`, with replies that a test computes from the request.
 * Like OpenAI, it refuses a strict schema that breaks the rules for those.
 * Each answer uses 100 input and 20 output tokens. Gives the list of request bodies, each with its messages as `text`.
 */
export async function serveModel(project: Project, reply: (text: string, count: number) => Reply | Promise<Reply>) {
  const requests = [];
  const url = await serve(async (request, response) => {
    const body = await json(request);
    body.text = body.messages.map((message) => message.content).join("\n");
    requests.push(body);
    const format = body.response_format?.json_schema;
    const [violation] = format?.strict ? strictViolations(format.schema) : [];
    const answer = violation ? { $status: 400, message: violation } : await reply(body.text, requests.length);
    response.writeHead(answer?.$status ?? 200, { "content-type": "application/json", ...answer?.headers });
    if (answer?.$status)
      return response.end(JSON.stringify({ error: { message: answer.message ?? "not now", code: answer.code } }));
    const content = answer?.$finish ? answer.text : JSON.stringify(answer);
    const choice = { index: 0, finish_reason: answer?.$finish ?? "stop", message: { role: "assistant", content } };
    response.end(
      JSON.stringify({
        id: "c1",
        created: 1,
        model: body.model,
        choices: [choice],
        usage: { prompt_tokens: 100, completion_tokens: 20 },
      }),
    );
  });
  project.env.OPENAI_BASE_URL = `${url}/v1`;
  project.env.OPENAI_API_KEY = API_KEY;
  return requests;
}
