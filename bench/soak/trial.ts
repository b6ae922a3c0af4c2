import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { RunResult } from "../../runtime-lib/api.js";

/** A kill comes once the journal has grown by up to this much: about ten records. */
const MOST_BYTES_BEFORE_KILL = 1500;
/** The other kills come at any time, start-up and locking included. */
const BLIND_SHARE = 0.15;
const LONGEST_BLIND_MS = 120;
const RACE_SHARE = 0.25;
const RACERS = 3;

export interface Trial {
  outputs: unknown;
  effects: string[];
  kills: number;
  races: number;
}

/** Takes one run of `script` to its end, killing it up to `mostKills` times on the way. */
export async function runTrial(script: string, folder: string, mostKills: number): Promise<Trial> {
  mkdirSync(folder);
  const args = [script, "--run-id", "r", "--runs-dir", "runs", "--json", "--quiet"];
  let [kills, races] = [0, 0];
  for (;;) {
    const isHostile = kills < mostKills;
    const isRace = isHostile && Math.random() < RACE_SHARE;
    const contenders = Array.from({ length: isRace ? RACERS : 1 }, () => start(args, folder));
    if (isRace) races++;
    // One at a time, so that a rival may take over from the holder within milliseconds of its death.
    for (const { child } of isHostile ? contenders : []) {
      await momentToKill(join(folder, "runs", "r", "journal.jsonl"), () => child.exitCode !== null);
      child.kill("SIGKILL");
    }
    const endings = await Promise.all(contenders.map(({ ending }) => ending));
    if (endings.includes("killed")) kills++;
    const results = endings.filter((ending) => typeof ending === "object");
    const success = results.find(({ status }) => status === "success");
    if (success) {
      const effects = readFileSync(join(folder, "effects"), "utf8").trimEnd().split("\n");
      return { outputs: success.outputs, effects, kills, races };
    }
    const gate = results[0]?.waiting?.[0];
    if (gate) args.push("--answer", `${gate.path}=yes to ${gate.path}`);
  }
}

function start(args: string[], cwd: string) {
  const env = { PATH: "/usr/bin:/bin", HOME: cwd };
  const child = spawn(process.execPath, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  const ending = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]).then(
    ([stdout, stderr]): RunResult<unknown> | "killed" | "locked out" => {
      if (child.signalCode === "SIGKILL") return "killed";
      if (child.exitCode === 0 || child.exitCode === 3) return JSON.parse(stdout);
      if (stderr.includes("is in use")) return "locked out";
      throw new Error(`The run in ${cwd} exited with code ${child.exitCode}:\n${stderr}`);
    },
  );
  return { child, ending };
}

async function momentToKill(journal: string, hasExited: () => boolean): Promise<void> {
  if (Math.random() < BLIND_SHARE) return sleep(Math.random() * LONGEST_BLIND_MS);
  const size = () => statSync(journal, { throwIfNoEntry: false })?.size ?? 0;
  const target = size() + Math.random() * MOST_BYTES_BEFORE_KILL;
  while (size() <= target && !hasExited()) await sleep(1);
}
