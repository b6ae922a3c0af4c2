import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { OPENAI } from "../support/model-server.js";
import { built, exits } from "../support/project.js";
import { cli, log } from "../support/runs.js";

const CREDENTIALS = "../home/.runeflow/credentials.json";

test("a key comes from the environment, then .env, then the stored credentials", async () => {
  const p = await built(OPENAI, `${log("first")}step ask type=llm {\n  prompt: "Hi"\n  schema: { n: number }\n}`);
  const keys: unknown[] = [];
  const server = createServer((request, response) => {
    keys.push(request.headers.authorization);
    response.writeHead(401).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  p.env.OPENAI_BASE_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  expect(exits(2, await p.run()).stderr).toContain("OPENAI_API_KEY");
  p.write(CREDENTIALS, '{"openai": stored-key}');
  expect(exits(2, await p.run()).stderr).toMatch(/credentials.json: it is not JSON.\n$/);
  expect(p.exists("log")).toBe(false);

  p.write(CREDENTIALS, '{"openai": {"apiKey": "stored-key"}}');
  exits(1, await p.run());
  p.write(".env", '# Keys\nexport OPENAI_API_KEY="dotenv-key"\n');
  exits(1, await p.run());
  p.env.OPENAI_API_KEY = "environment-key";
  exits(1, await p.run());
  expect(keys).toEqual(["Bearer stored-key", "Bearer dotenv-key", "Bearer environment-key"]);
});

test("of .env, commands get the declared secrets and nothing else", async () => {
  const p = await built("secrets: [DECLARED]", cli("show", 'echo "$DECLARED,$OTHER" >> log'));
  expect(exits(2, await p.run()).stderr).toContain("DECLARED");
  p.write(".env", "DECLARED=mine\nOTHER=theirs\n");
  exits(0, await p.run());
  expect(p.lines("log")).toEqual(["mine,"]);
});
