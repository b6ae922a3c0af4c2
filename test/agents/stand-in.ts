// One stand-in for all four CLIs. Its call number N runs the shell script `../turns/N`, or else the last one.
import { existsSync, readFileSync } from "node:fs";
import { declare } from "../support/checking.js";
import { compiled } from "../support/compile.js";
import type { Project } from "../support/project.js";
import { until } from "../support/runs.js";

/** `say TEXT` gives the final answer in the events of the CLI whose name the stand-in was started by. */
const STAND_IN = String.raw`#!/bin/sh
mkdir -p "$ROOT/calls"
n=1; until mkdir "$ROOT/calls/$n" 2>/dev/null; do test -d "$ROOT/calls" || exit; n=$((n + 1)); done
call="$ROOT/calls/$n"
printf '%s\0' "$@" > "$call/args"; cat > "$call/stdin"; env -0 > "$call/env"
say() {
  said=1
  case "$(basename "$0")" in
    codex) printf '%s\n' '{"type":"thread.started","thread_id":"s1"}' \
      "{\"type\":\"item.completed\",\"item\":{\"type\":\"agent_message\",\"text\":\"$1\"}}" \
      "{\"type\":\"turn.completed\",\"usage\":{\"input_tokens\":$((n * 100)),\"output_tokens\":$((n * 20))}}";;
    opencode) printf '%s\n' "{\"type\":\"text\",\"sessionID\":\"s1\",\"part\":{\"text\":\"$1\"}}" \
      '{"type":"step_finish","part":{"reason":"stop","tokens":{"input":100,"output":20},"cost":0.25}}';;
    *) printf '{"type":"result","subtype":"success","result":"%s","session_id":"s1","total_cost_usd":0.25,%s}\n' \
      "$1" '"usage":{"input_tokens":100,"output_tokens":20}';;
  esac
}
turn=$n; until test -e "$ROOT/turns/$turn"; do test $turn -gt 0 || exit; turn=$((turn - 1)); done
. "$ROOT/turns/$turn"
test -n "$said" || say done
`;

/** Shell text that hangs in a child process the first time, and leaves that child's ID in `../hung`. */
export const HANG = 'test -e "$ROOT/hung" || { sleep 60 & echo $! > "$ROOT/pid"; mv "$ROOT/pid" "$ROOT/hung"; wait; }';

export const agent = (id: string, ...keys: string[]) => declare(`step ${id} type=agent`, `prompt: Do ${id}.`, ...keys);

export function standIn(project: Project, turns: string[]): void {
  project.env.ROOT = project.root;
  for (const name of ["claude", "codex", "opencode", "cursor-agent"]) project.install(name, STAND_IN);
  for (const [index, turn] of turns.entries()) project.write(`../turns/${index + 1}`, turn);
}

interface Setting {
  frontmatter?: string;
  files?: Record<string, string>;
  /** Without git, or with a repository that has no commit yet. */
  git?: false | "unborn";
}

/** A built project whose files are committed, and whose agent takes these turns. */
export async function withAgent(workflow: string, turns: string[], { frontmatter = "", files, git }: Setting = {}) {
  const project = await compiled(frontmatter, workflow, files);
  standIn(project, turns);
  if (git === "unborn") project.git("init", "-q", "-b", "main");
  else if (git !== false) project.commit("Start");
  return project;
}

export interface Call {
  args: string[];
  /** The arguments, joined by spaces. */
  line: string;
  stdin: string;
  env: Record<string, string>;
}

export function callsOf(project: Project): Call[] {
  const calls: Call[] = [];
  for (let number = 1; existsSync(project.at(`../calls/${number}/env`)); number++) {
    const read = (name: string) => readFileSync(project.at(`../calls/${number}/${name}`), "utf8");
    const args = read("args").split("\0").slice(0, -1);
    const variables = read("env").split("\0");
    const env = Object.fromEntries(variables.map((entry) => entry.split(/=(.*)/s, 2)));
    calls.push({ args, line: args.join(" "), stdin: read("stdin"), env });
  }
  return calls;
}

/** Runs `r1`, and sends it `signal` once a step has come to `HANG`. */
export async function crash(project: Project, signal: NodeJS.Signals = "SIGKILL") {
  const child = project.start("skill.mjs", "--run-id", "r1");
  await until(() => project.exists("../hung"));
  child.kill(signal);
  return child.done;
}

/** Commits a submodule that holds the file `f`. */
export function addSubmodule(project: Project, path: string): void {
  project.write("../library/f", "f\n");
  for (const args of [
    ["init", "-q"],
    ["add", "f"],
    ["commit", "-qm", "f"],
  ])
    project.git("-C", "../library", ...args);
  project.git("config", "--global", "protocol.file.allow", "always");
  project.git("submodule", "add", "-q", project.at("../library"), path);
  project.commit("Add a submodule");
}
