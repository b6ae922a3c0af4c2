// MCP steps against the protocol's own filesystem server.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import { serve } from "../support/model-server.js";
import { exits, outputsOf, Project, skill } from "../support/project.js";

const SERVER = join(import.meta.dirname, "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");

const WORKFLOW = `
step write type=tool {
  tool: mcp.files.write_file
  with: { path: note.txt, content: inputs.text }
}
step read type=tool {
  tool: mcp.files.read_text_file
  with: { path: note.txt }
  out: { content: string }
}
step missing type=tool allow_failure=true {
  tool: mcp.files.read_text_file
  with: { path: absent.txt }
  out: { content: string }
}
output { text: steps.read.content, error: steps.missing.error.message ?? "" }`;

const TEXT = 'é "quoted"\n\u2028';

async function roundTrip(project: Project): Promise<void> {
  await project.build();
  expect(outputsOf(await project.run("--text", TEXT))).toEqual({
    text: TEXT,
    error: expect.stringContaining("ENOENT"),
  });
  expect(project.read("note.txt")).toBe(TEXT);
}

const withServer = (settings: object) =>
  skill(`inputs: { text: string }\nmcp_servers: { files: ${JSON.stringify(settings)} }`, WORKFLOW);

test("on stdio, typed by its own schemas", async () => {
  const project = new Project({ "skill.md": withServer({ command: "node", args: [SERVER, "."] }) });
  expect(exits(0, await project.wfc("tools", "sync", "skill.md")).stderr).toContain("Wrote 14 tools");
  await roundTrip(project);
  project.edit("skill.md", "content: inputs.text", "contents: inputs.text");
  expect(exits(1, await project.wfc("check", "skill.md")).stderr).toContain("Did you mean `content`?");
});

test("over Streamable HTTP", async () => {
  const project = new Project();
  const up = new StdioClientTransport({
    command: process.execPath,
    args: [SERVER, project.dir],
    env: project.env,
    stderr: "ignore",
  });
  const down = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
  up.onmessage = (message) => down.send(message);
  down.onmessage = (message) => up.send(message);
  await Promise.all([up.start(), down.start()]);
  onTestFinished(() => up.close());
  project.write(
    "skill.md",
    withServer({ url: await serve((request, response) => down.handleRequest(request, response)) }),
  );
  await roundTrip(project);
});
