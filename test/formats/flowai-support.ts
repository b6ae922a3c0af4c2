// A flowai project with a stand-in for `claude`.
import { chmodSync } from "node:fs";
import { stringify } from "yaml";
import { compile } from "../support/compile.js";
import { Project } from "../support/project.js";

export const FOLDER = ".flowai-workflow/demo";
export const FILE = `${FOLDER}/workflow.yaml`;
/** The folder of the run that `begin` starts. */
export const RUN = `${FOLDER}/runs/r1`;

/**
 * Obeys the lines of a conversation's first prompt: `DO command` at once, `LATER command` each time that it goes on,
 * `ASK question`, and `FAIL` for an error result. A call costs 25 cents.
 */
const STAND_IN = String.raw`#!/usr/bin/env node
const fs = require("node:fs");
const args = process.argv.slice(2);
const log = process.env.HOME + "/calls.jsonl";
const calls = fs.existsSync(log) ? fs.readFileSync(log, "utf8").trim().split("\n").map((line) => JSON.parse(line)) : [];
const resumed = args.includes("--resume") ? args[args.indexOf("--resume") + 1] : undefined;
const [prompt, session] = [fs.readFileSync(0, "utf8"), resumed ?? "s" + process.pid];
fs.appendFileSync(log, JSON.stringify({ args, prompt, session, resumed }) + "\n");
const earlier = calls.filter((call) => call.session === session);
const orders = (word) => [...(earlier[0]?.prompt ?? prompt).matchAll(new RegExp("^" + word + " ?(.*)$", "gm"))].map((match) => match[1]);
for (const command of orders(resumed ? "LATER" : "DO")) require("node:child_process").execSync(command);
const question = orders("ASK")[earlier.length];
console.log(JSON.stringify({
  type: "result", subtype: "success", is_error: orders("FAIL").length > 0, result: "done", session_id: session,
  total_cost_usd: 0.25 * (earlier.length + 1),
  permission_denials: question ? [{ tool_name: "AskUserQuestion", tool_input: { questions: [{ question }] } }] : [],
}));
`;

type Keys = Record<string, unknown>;

interface Call {
  args: string[];
  prompt: string;
  session: string;
  resumed?: string;
}

export const agent = (prompt: string, more: Keys = {}): Keys => ({ type: "agent", label: "Work", prompt, ...more });

/** An agent that only leaves its name in `log`. */
export const logs = (name: string, more?: Keys): Keys => agent(`DO echo ${name} >> log`, more);

export const flagIn = (call: Call | undefined, flag: string): string | undefined =>
  call?.args.includes(flag) ? call.args[call.args.indexOf(flag) + 1] : undefined;

export class Flow extends Project {
  constructor(files: Record<string, string> = {}) {
    super({ ".gitignore": "skill.mjs\n.env\n", ...files });
    for (const [name, text] of Object.entries(files)) if (text.startsWith("#!")) chmodSync(this.at(name), 0o755);
    this.install("claude", STAND_IN);
  }

  calls(): Call[] {
    return this.lines(`${this.env.HOME}/calls.jsonl`).map((line) => JSON.parse(line));
  }

  begin(...flags: string[]) {
    return this.run("--run-id", "r1", ...flags);
  }

  statuses(): Record<string, string> {
    const nodes: Record<string, { status: string }> = JSON.parse(this.read(`${RUN}/state.json`)).nodes;
    return Object.fromEntries(Object.entries(nodes).map(([id, { status }]) => [id, status]));
  }
}

/** A committed and built project. Unless `defaults` says otherwise, it has no worktree and makes no retries. */
export async function flow({ defaults, ...top }: { defaults?: Keys } & Keys, files: Record<string, string> = {}) {
  const workflow = { name: "demo", version: "1", defaults: { worktree_disabled: true, max_retries: 0, ...defaults } };
  const project = new Flow({ [FILE]: stringify({ ...workflow, ...top }), ...files });
  project.commit("Start");
  await compile(project, project.at(FILE));
  return project;
}
