// A service on loopback, and a script that calls any tool of it.
import type { IncomingHttpHeaders } from "node:http";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { parseJson } from "../../runtime-lib/parse-json.js";
import { TOOLS } from "../../src/builtins/tools.js";
import { compiled } from "../support/compile.js";
import { serve } from "../support/model-server.js";
import { exits, outputsOf, Project } from "../support/project.js";

export const TOKEN = "token-0123456789abcdef";

export interface Seen {
  method: string;
  /** As it was sent, with the query. */
  target: string;
  url: URL;
  headers: IncomingHttpHeaders;
  text: string;
  json: ReturnType<typeof JSON.parse>;
  at: number;
}

export type Answer =
  { status?: number; headers?: Record<string, string>; json?: unknown; body?: string | Buffer } | "hang up" | "never";
export type Respond = (request: Seen, count: number) => Answer | Promise<Answer>;

export async function standIn(respond: Respond) {
  const requests: Seen[] = [];
  const url = await serve(async (request, response) => {
    const { method, url: target, headers } = request;
    const body = await text(request);
    const seen = {
      method,
      target,
      url: new URL(url + target),
      headers,
      text: body,
      json: parseJson(body),
      at: Date.now(),
    };
    const answer = await respond(seen, requests.push(seen));
    if (answer === "never") return;
    if (answer === "hang up") return void request.socket.destroy();
    const type = answer.json === undefined ? {} : { "content-type": "application/json" };
    response
      .writeHead(answer.status ?? 200, { ...type, ...answer.headers })
      .end(answer.body ?? JSON.stringify(answer.json));
  });
  return { url, requests };
}

/** Gives these answers in turn, and the last for ever. */
export const inTurn =
  (...answers: Answer[]): Respond =>
  (_, count) =>
    answers[Math.min(count, answers.length) - 1];

const scripts = new Map<string, string>();

/** A script whose step `it`, with `settings`, calls `tool` at a stand-in. A `url` is relative to that. */
export async function calling(tool: string, respond: Respond, settings = "") {
  const step = `step it type=tool {\n  tool: ${tool}\n  with: inputs.args\n  ${settings}\n}\noutput { result: steps.it }`;
  if (!scripts.has(step)) scripts.set(step, (await compiled("inputs:\n  args: any", step)).read("skill.mjs"));
  const project = new Project({ "skill.mjs": scripts.get(step) });
  const server = await standIn(respond);
  const { name, keyVariable } = TOOLS.get(tool).service;
  if (keyVariable) Object.assign(project.env, { [keyVariable]: TOKEN, [`${name.toUpperCase()}_API_URL`]: server.url });
  const run = (args: Record<string, unknown>, ...flags: string[]) => {
    const url = typeof args.url === "string" ? args.url.replace(/^(?=\/)/, server.url) : undefined;
    project.write("input.json", JSON.stringify({ args: { ...args, url } }));
    return project.run("--input", "@input.json", ...flags);
  };
  return {
    ...server,
    project,
    run,
    call: async (args = {}) => outputsOf(await run(args)).result,
    /** The run's error, which always names the step and the tool. */
    async failure(args = {}) {
      const { error } = JSON.parse(exits(1, await run(args, "--json")).stdout);
      expect(error).toMatchObject({ step: "it", message: expect.stringContaining(tool) });
      return error;
    },
  };
}
