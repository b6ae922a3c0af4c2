// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these texts are the files under test.
import { randomUUID } from "node:crypto";
import { json } from "node:stream/consumers";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { describe, expect, test } from "vitest";
import { checkFile } from "../../src/pipeline/compile.js";
import { compile, compiled, typeErrors } from "../support/compile.js";
import { serve } from "../support/model-server.js";
import { exits, outputsOf, Project, skill } from "../support/project.js";
import { everythingIn, gate, interrupt, isAlive, log, r1, waitingAt } from "../support/runs.js";
import { SERVER, toolStep } from "./stand-in-server.js";

const server = (settings = "args: [server.mjs]") => `mcp_servers:\n  m: { command: node, ${settings} }`;
const STUBBORN = server("args: [server.mjs, stubborn]");
const withServer = (workflow: string, frontmatter = server()) =>
  compiled(frontmatter, workflow, { "server.mjs": SERVER });
const add = (id: string, a: string, header = "", ...more: string[]) =>
  toolStep(id, "mcp.m.add", header, `with: { a: ${a}, b: 2 }`, "out: { sum: number }", ...more);
const survivors = (project: Project) => ["server", "child"].filter((file) => isAlive(project, file));

describe("a server on stdio", () => {
  test("starts once, when first needed, and not for a resume that has its results", async () => {
    const project = await withServer(
      `${log("first")}${add("sums", "item", "", "each: [1, 2, 3]")}${gate()}output { sums: steps.sums }`,
    );
    expect(waitingAt(await r1(project, "--json"))).toEqual(["gate"]);
    expect(outputsOf(await r1(project, "--answer", "gate=yes"))).toEqual({
      sums: [{ sum: 3 }, { sum: 4 }, { sum: 5 }],
    });
    expect(project.lines("log")).toEqual(["first", "started", "add", "add", "add"]);
  });

  test("gives the envelope where a tool has no schema, or the step asks for it, at any size", async () => {
    const project = await withServer(`
${toolStep("big", "mcp.m.say", "", "with: { times: 6000000 }")}
${toolStep("old", "mcp.m.add", "", "with: { a: 1, b: 1 }", "out: { content: [any], isError: boolean, raw: any }")}
step size type=transform { input: steps.big.content, expr: "input[0].text.length" }
output { size: steps.size, failed: steps.big.isError, sum: steps.old.raw.structuredContent.sum }`);
    expect(outputsOf(await project.run())).toEqual({ size: 6_000_000, failed: false, sum: 2 });
  });

  test("gives a 64-bit integer as text, but keeps one in a schema a number", async () => {
    const project = await withServer(
      `${toolStep("id", "mcp.m.add", "", "with: { a: 1, b: 2 }", "out: { sum: any }")}output { sum: steps.id.sum }`,
    );
    const widened = `.replace('"sum":3', '"sum":9007199254740993').replace('"type":"number"', '$&,"maximum":9223372036854775807')`;
    project.edit("server.mjs", "id, result })", `id, result })${widened}`);
    exits(0, await project.wfc("tools", "sync", "skill.md"));
    await compile(project);
    expect(outputsOf(await project.run())).toEqual({ sum: "9007199254740993" });
  });

  test("fails the step on isError, and names the nearest of the tools on all pages", async () => {
    const project = await withServer(
      `${add("bad", "-1", "allow_failure=true")}${toolStep("typo", "mcp.m.die_raeding", "retry=2", "out: object")}`,
    );
    const { stderr } = exits(1, await project.run());
    expect(stderr).toContain("mcp.m.add failed: no negatives");
    expect(stderr).toContain("has no tool die_raeding. Did you mean die_reading?");
  });

  test("that cannot start is reported with its last words", async () => {
    const project = await withServer(add("sum", "1"));
    project.write("server.mjs", 'console.error("no licence"); process.exit(3);');
    expect(exits(1, await project.run()).stderr).toMatch(
      /The MCP server m exited with code 3, after it wrote:\s+no licence/,
    );
    project.edit("skill.md", "command: node", "command: nowhere");
    await compile(project);
    expect(exits(1, await project.run()).stderr).toContain("nowhere is not installed");
  });

  test("that dies in a call is started again for a read, but a write is not repeated unasked", async () => {
    const reading = await withServer(toolStep("call", "mcp.m.die_reading", "retry=1 retry_delay=0", "out: object"));
    exits(0, await reading.run());
    expect(reading.lines("log")).toEqual(["started", "die_reading", "started", "die_reading"]);

    const writing = await withServer(toolStep("call", "mcp.m.die", "retry=1", "out: object"));
    expect(exits(1, await r1(writing)).stderr).toContain("out of memory");
    expect(waitingAt(await r1(writing, "--json"))).toEqual(["call"]);
    expect(writing.lines("log")).toEqual(["started", "die"]);
  });
});

describe("no process of a server is left", () => {
  test("after a run that is imported", async () => {
    const project = await withServer(add("sum", "1"), STUBBORN);
    project.write("main.mjs", 'import { run } from "./skill.mjs"; console.log(JSON.stringify((await run()).status));');
    expect(outputsOf(await project.start("main.mjs").done)).toBe("success");
    expect(survivors(project)).toEqual([]);
  });

  test("after a timeout, when the next step starts", async () => {
    const look = 'step look type=cli { command: "ps -o stat= -p $(cat server),$(cat child) | grep -v Z || true" }\n';
    const project = await withServer(
      `${add("warm", "1")}${toolStep("slow", "mcp.m.hang", "timeout=300 allow_failure=true", "out: object")}${look}${add("sum", "1")}output { left: steps.look.stdout }`,
      STUBBORN,
    );
    expect(outputsOf(await project.run())).toEqual({ left: "" });
    expect(project.lines("log").filter((line) => line === "started")).toHaveLength(2);
  });

  test("after a signal", async () => {
    const project = await withServer(toolStep("slow", "mcp.m.hang", "", "out: object"), STUBBORN);
    exits(143, await interrupt(project, "SIGTERM"));
    expect(survivors(project)).toEqual([]);
  });

  test("of a run that was killed, once it is resumed", async () => {
    const project = await withServer(add("sum", "1") + toolStep("slow", "mcp.m.hang", "", "out: object"), STUBBORN);
    await interrupt(project);
    expect(survivors(project)).toEqual(["server", "child"]);
    expect(waitingAt(await r1(project, "--json"))).toEqual(["slow"]);
    expect(survivors(project)).toEqual([]);
  });
});

test("a server gets only allowed variables, and a secret stays out of the script and the journal", async () => {
  const settings = 'args: [server.mjs, "${NODE_ENV:-dev}"], env: { GIVEN: "a ${ACME_TOKEN}" }';
  const project = await withServer(
    `${log("first")}${toolStep("env", "mcp.m.env", "", "out: { content: [{ text: string }] }")}output { seen: steps.env.content[0].text }`,
    `${server(settings)}\nenv: { RUNEFLOW_ENV_ALLOWLIST: "*" }`,
  );
  expect(exits(2, await project.run()).stderr).toContain("set RUNEFLOW_ENV_ALLOWLIST=ACME_TOKEN");
  project.env.RUNEFLOW_ENV_ALLOWLIST = "OTHER, ACME_TOKEN";
  expect(exits(2, await project.run()).stderr).toContain("The MCP server m needs ACME_TOKEN");
  expect([project.exists("log"), project.exists(".wfc/runs")]).toEqual([false, false]);

  project.write(".env", "ACME_TOKEN=acme-0123456789\n");
  project.env.OPENAI_API_KEY = "sk-not-for-servers";
  const seen = JSON.parse(outputsOf(await project.run()).seen);
  expect(seen).toMatchObject({ GIVEN: "a acme-0123456789", args: ["dev"], HOME: project.env.HOME });
  expect(seen).not.toHaveProperty("OPENAI_API_KEY");
  expect(project.read("skill.mjs") + everythingIn(project, ".wfc")).not.toContain("acme-0123456789");
});

describe("a server over HTTP", () => {
  const TOKEN = "mcp-0123456789";

  /** The SDK's own server, with a session for each client. `meddle` may answer a call in its place. */
  async function overHttp(header: string, meddle?: (response, count: number) => unknown, enableJsonResponse = false) {
    const sessions = new Map<string, StreamableHTTPServerTransport>();
    const seen: string[] = [];
    const url = await serve(async (request, response) => {
      if (request.headers.authorization !== `Bearer ${TOKEN}`) return void response.writeHead(401).end("who are you?");
      const body = request.method === "POST" ? await json(request) : undefined;
      seen.push(body?.method ?? request.method);
      const calls = seen.filter((method) => method === "tools/call").length;
      if (body?.method === "tools/call" && meddle?.(response, calls)) return;
      let transport = sessions.get(String(request.headers["mcp-session-id"]));
      if (!transport) {
        const onsessioninitialized = (id: string) => void sessions.set(id, transport);
        transport = new StreamableHTTPServerTransport({
          sessionIdGenerator: randomUUID,
          onsessioninitialized,
          enableJsonResponse,
        });
        const own = new Server({ name: "m", version: "1" }, { capabilities: { tools: {} } });
        own.setRequestHandler(ListToolsRequestSchema, () => ({
          tools: [{ name: "add", inputSchema: { type: "object" } }],
        }));
        own.setRequestHandler(CallToolRequestSchema, ({ params: { arguments: input } }) => ({
          content: [],
          structuredContent: { sum: input.a + input.b },
        }));
        await own.connect(transport);
      }
      await transport.handleRequest(request, response, body);
    });
    const project = await compiled(
      'mcp_servers:\n  m:\n    url: ${MCP_SERVER_URL}\n    headers: { Authorization: "Bearer ${MCP_AUTH_TOKEN}" }',
      `${add("sum", "40", header)}output { sum: steps.sum.sum }`,
    );
    Object.assign(project.env, { MCP_SERVER_URL: `${url}/mcp`, MCP_AUTH_TOKEN: TOKEN });
    return { project, seen };
  }

  test.each([false, true])("is called, and its session ended (plain JSON: %s)", async (isJson) => {
    const { project, seen } = await overHttp("retry=2", undefined, isJson);
    expect(outputsOf(await project.run())).toEqual({ sum: 42 });
    expect(seen).toEqual(["initialize", "notifications/initialized", "tools/list", "tools/call", "DELETE"]);
    project.env.MCP_AUTH_TOKEN = "wrong-0123456789";
    const { stderr } = exits(1, await project.run());
    expect(stderr).toContain("Cannot connect to the MCP server m: HTTP 401: who are you?");
    expect(stderr).not.toMatch(/retry/i);
  });

  test.each([
    ["application/json", (message: string) => message],
    ["text/event-stream", (message: string) => `data: ${message}\n\n`],
  ])("gives a 64-bit integer in %s as text", async (type, frame) => {
    const message = '{"jsonrpc":"2.0","id":2,"result":{"content":[],"structuredContent":{"sum":9007199254740993}}}';
    const { project } = await overHttp("", (response) =>
      response.writeHead(200, { "content-type": type }).end(frame(message)),
    );
    expect(exits(1, await project.run()).stderr).toContain("sum must be number");
    project.edit("skill.md", "sum: number", "sum: string");
    await compile(project);
    expect(outputsOf(await project.run())).toEqual({ sum: "9007199254740993" });
  });

  test("gets a new session when one has expired", async () => {
    const { project, seen } = await overHttp("", (response, count) => count === 1 && response.writeHead(404).end());
    expect(outputsOf(await project.run())).toEqual({ sum: 42 });
    expect(seen.filter((method) => method === "initialize")).toHaveLength(2);
  });

  test("is not asked again when it breaks off an answer", async () => {
    const { project, seen } = await overHttp(
      "retry=2",
      (response) =>
        response
          .writeHead(200, { "content-type": "text/event-stream" })
          .write(": working\n\n", () => response.destroy()) || true,
    );
    expect(exits(1, await project.run()).stderr).toContain("broke off its answer");
    expect(seen.filter((method) => method === "tools/call")).toHaveLength(1);
  });

  test("cannot send the token on to another origin", async () => {
    let strays = 0;
    const elsewhere = await serve((_, response) => void response.end(String(++strays)));
    const { project } = await overHttp("", (response) => response.writeHead(307, { location: elsewhere }).end());
    expect(exits(1, await project.run()).stderr).toContain("not followed");
    expect(strays).toBe(0);
  });
});

describe("wfc tools sync", () => {
  test("types the calls, so that check and build start nothing", async () => {
    const workflow = `${toolStep("sum", "mcp.m.add", "", "with: { a: 1, b: 2 }")}output { sum: steps.sum.sum }`;
    const project = new Project({ "skill.md": skill(server(), workflow), "server.mjs": SERVER });
    expect(exits(0, await project.wfc("check", "skill.md")).stderr).toContain("wfc tools sync skill.md");
    expect(exits(1, await project.wfc("tools", "sync", "skill.md", "--check")).stderr).toContain("is missing");
    expect(exits(0, await project.wfc("tools", "sync", "skill.md")).stderr).toContain(
      "Wrote 6 tools to skill.tools.json",
    );
    project.write("skill.tools.json", `\ufeff${project.read("skill.tools.json").replaceAll("\n", "\r\n")}`);
    exits(0, await project.wfc("tools", "sync", "skill.md", "--check"));
    expect(exits(0, await project.wfc("tools", "inspect", "mcp.m.add", "skill.md")).stdout).toMatch(/sum +number/);

    project.write("log", "");
    await compile(project, "skill.md", "skill.ts");
    expect(await typeErrors(project)).toBe("");
    for (const [right, wrong, said] of [
      ["b: 2", 'b: "2"', "number"],
      ["sum.sum", "sum.summ", "Did you mean `sum`?"],
      ["m.add", "m.ad", "Did you mean `mcp.m.add`?"],
      ["m.add", "m.multiply", "If the server has changed"],
      ["mcp.m.", "mcp.n.", "Did you mean `mcp.m.add`?"],
    ]) {
      project.write("skill.md", skill(server(), workflow.replace(right, wrong)));
      const { diagnostics } = await checkFile(project.at("skill.md"));
      expect(diagnostics.hasErrors).toBe(true);
      expect(
        diagnostics
          .list()
          .map(({ message, help }) => `${message} ${help}`)
          .join(),
      ).toContain(said);
    }
    exits(1, await project.wfc("check", "."));
    expect(project.lines("log")).toEqual([]);
  });

  test("leaves the file as it was when a server fails", async () => {
    const project = new Project({ "skill.md": skill(server(), add("sum", "1")), "skill.tools.json": "before" });
    expect(exits(1, await project.wfc("tools", "sync", "skill.md")).stderr).toContain("Cannot find module");
    expect(project.read("skill.tools.json")).toBe("before");
  });
});

test("mistakes in a server's settings are reported together", async () => {
  const frontmatter =
    "mcp_servers:\n  a: { comand: x }\n  b: { url: ftp://x, args: [y] }\n  c: { url: http://x, type: sse }";
  const project = new Project({ "skill.md": skill(frontmatter, log("one")) });
  const { issues } = JSON.parse(exits(1, await project.wfc("check", "skill.md", "--format", "json")).stdout);
  expect(issues.map(({ line, code }) => `${line} ${code}`)).toEqual([
    "4 unknown-key",
    "5 invalid-value",
    "5 misplaced-key",
    "6 invalid-value",
  ]);
});
