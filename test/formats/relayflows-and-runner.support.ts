// A stand-in agent, and a check of marked mistakes, for the tests of the runner and Relayflows formats.
import { expect } from "vitest";
import { checkFile } from "../../src/pipeline/compile.js";
import { Project } from "../support/project.js";

/** Stands in for `claude -p`. It runs the prompt's lines `DO command`, and answers with its line `SAY text`. */
const CLAUDE = String.raw`#!/usr/bin/env node
const fs = require("node:fs");
const [args, prompt] = [process.argv.slice(2), fs.readFileSync(0, "utf8")];
fs.appendFileSync(process.env.CALLS, JSON.stringify({ args, prompt, cwd: process.cwd() }) + "\n");
const orders = (word) => Array.from(prompt.matchAll(new RegExp("^ *" + word + " (.+)$", "gm")), (match) => match[1]);
const env = { ...process.env, AGENT_PID: process.pid };
const printed = orders("DO").map((command) => require("node:child_process").execSync(command, { env })).join("");
const result = printed || (orders("SAY").at(-1) ?? "done");
const usage = { input_tokens: 100, output_tokens: 20 };
console.log(JSON.stringify({ type: "result", subtype: "success", session_id: "s1", result, usage, total_cost_usd: 0.25 }));
`;

export interface Call {
  args: string[];
  prompt: string;
  cwd: string;
}

export class AgentProject extends Project {
  constructor(files: Record<string, string> = {}) {
    super(files);
    this.env.CALLS = this.at("../calls.jsonl");
    this.install("claude", CLAUDE);
  }

  get calls(): Call[] {
    return this.lines("../calls.jsonl").map((line) => JSON.parse(line));
  }
}

export function flagOf(call: Call | undefined, flag: string): string | undefined {
  return call?.args.includes(flag) ? call.args[call.args.indexOf(flag) + 1] : undefined;
}

/** Each `«code:stretch»` of the files must draw that code, from the start of the stretch, and nothing else may be reported. */
export async function expectFindings(files: Record<string, string>): Promise<void> {
  const unmarked = (text: string) => text.replace(/«[\w-]+:|»/g, "");
  const project = new Project(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, unmarked(text)])));
  const wanted = Object.entries(files).flatMap(([name, text]) =>
    Array.from(
      text.matchAll(/«([\w-]+):/g),
      ({ 1: code, index }) => `${name} ${unmarked(text.slice(0, index)).length} ${code}`,
    ),
  );
  const found = (await checkFile(project.at(Object.keys(files)[0] ?? ""))).diagnostics.list();
  const places = found.map(
    ({ code, span }) => `${span.source.path.slice(project.dir.length + 1)} ${span.start} ${code}`,
  );
  expect(places.sort(), found.map(({ message }) => message).join(" ")).toEqual(wanted.sort());
}
