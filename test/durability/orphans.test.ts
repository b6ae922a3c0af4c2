// A command, an agent and an MCP server each start a grandchild. None may outlive the run.
import { expect, test } from "vitest";
import { agent, HANG, withAgent } from "../agents/stand-in.js";
import { SERVER, toolStep } from "../extensions/stand-in-server.js";
import { exits, type Project } from "../support/project.js";
import { hangOnce, isAlive, until } from "../support/runs.js";

/** As with npx, what wfc starts is only the server's launcher. */
const LAUNCHED = 'mcp_servers:\n  m: { command: sh, args: [-c, "echo $$ > launcher; node server.mjs stubborn; true"] }';
const OF_SERVER = ["launcher", "server", "child"];
const OF_ALL = [...OF_SERVER, "command/hung", "../hung"];

const withServer = (workflow: string) =>
  withAgent(workflow, [HANG], {
    frontmatter: LAUNCHED,
    files: { "server.mjs": SERVER, "command/.keep": "" },
    git: false,
  });
const survivors = (project: Project, files: string[]) => files.filter((file) => isAlive(project, file));

const HANGING = `parallel all { steps: [command, agent, tool] }
${hangOnce("command", "", "cwd: command")}${agent("agent")}${toolStep("tool", "mcp.m.hang", "", "out: object")}`;

test.each([
  ["SIGINT", 130],
  ["SIGTERM", 143],
] as const)("after %s", async (signal, code) => {
  const project = await withServer(HANGING);
  const run = project.start("skill.mjs");
  await until(() => [...OF_ALL, "hung"].every((file) => project.exists(file)));
  expect(survivors(project, OF_ALL)).toEqual(OF_ALL);
  run.kill(signal);
  exits(code, await run.done);
  expect(survivors(project, OF_ALL)).toEqual([]);
});

test("after a server's step has timed out", async () => {
  const project = await withServer(
    toolStep("warm", "mcp.m.say", "", "out: object") + toolStep("tool", "mcp.m.hang", "timeout=300", "out: object"),
  );
  expect(exits(1, await project.run()).stderr).toContain("Timed out");
  expect(survivors(project, OF_SERVER)).toEqual([]);
});

test("after a run that ends well", async () => {
  const project = await withServer(toolStep("tool", "mcp.m.say", "", "out: object"));
  exits(0, await project.run());
  expect(survivors(project, OF_SERVER)).toEqual([]);
});
