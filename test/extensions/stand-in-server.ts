const object = (properties: object) => ({ type: "object", properties, required: Object.keys(properties) });
const NUMBER = { type: "number" };

const TOOLS = [
  { name: "add", inputSchema: object({ a: NUMBER, b: NUMBER }), outputSchema: object({ sum: NUMBER }) },
  { name: "say", description: "Says it.", inputSchema: { type: "object" } },
  { name: "env", inputSchema: { type: "object" } },
  { name: "hang", inputSchema: { type: "object" } },
  { name: "die", inputSchema: { type: "object" } },
  { name: "die_reading", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } },
];

/**
 * An MCP server on stdio, which lists two tools a page and notes its starts and calls in `log`.
 * With the argument `stubborn` it outlives its input, and has a child in another session, whose ID is in `child`.
 */
export const SERVER = `
import { spawn } from "node:child_process";
import { appendFileSync, existsSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
appendFileSync("log", "started\\n");
writeFileSync("server", String(process.pid));
if (process.argv.includes("stubborn")) {
  writeFileSync("child", String(spawn("sleep", ["60"], { detached: true, stdio: "ignore" }).pid));
}
console.log("Welcome!");
const tools = ${JSON.stringify(TOOLS)};
const text = (text) => ({ content: [{ type: "text", text }] });
const die = () => {
  if (existsSync("died")) return text("alive");
  writeFileSync("died", "");
  console.error("out of memory");
  process.exit(7);
};
const calls = {
  add: ({ a, b }) => (a < 0 ? { ...text("no negatives"), isError: true } : { ...text("sum"), structuredContent: { sum: a + b } }),
  say: ({ times = 1 }) => text("é".repeat(times)),
  env: () => text(JSON.stringify({ ...process.env, args: process.argv.slice(2) })),
  hang: () => (existsSync("hung") ? text("done") : void writeFileSync("hung", "")),
  die,
  die_reading: die,
};
const methods = {
  initialize: () => ({ protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "m", version: "1" } }),
  "tools/list": ({ cursor = 0 }) => ({ tools: tools.slice(+cursor, +cursor + 2), nextCursor: cursor < 4 ? String(+cursor + 2) : undefined }),
  "tools/call": ({ name, arguments: input }) => (appendFileSync("log", name + "\\n"), calls[name](input)),
};
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params = {} } = JSON.parse(line);
  const result = methods[method]?.(params);
  if (result) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
}`;

export const toolStep = (id: string, tool: string, header = "", ...more: string[]) =>
  `step ${id} type=tool ${header} {\n  tool: ${tool}\n${more.map((line) => `  ${line}\n`).join("")}}\n`;
