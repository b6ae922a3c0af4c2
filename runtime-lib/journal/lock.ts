import { readdirSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf, Refusal } from "../errors.js";
import { isRunning, type ProcessId, thisProcess } from "../processes/table.js";
import { OWNER_ONLY_FILE } from "./disk.js";

const CLAIM = /^lock_(\d+)_(\d+)_(.*)$/;
const TRIES = 6;
const LONGEST_PAUSE_MS = 40;

/**
 * Takes the run in `folder` for this process, and gives the function that lets it go.
 *
 * Each contender first files a claim and then looks for others, so two can never both win, and a dead holder's
 * claim can be ignored without the race that replacing one shared lock file has. Two that see each other both
 * withdraw, and try again after a random pause.
 */
export async function lockRun(folder: string): Promise<() => void> {
  const { pid, started, machine } = thisProcess();
  const name = `lock_${pid}_${started}_${machine}`;
  const claim = join(folder, name);
  const refusal = (holder: number) => new Refusal(`The run in ${folder} is in use by process ${holder}.`);
  for (let tried = 1; ; tried++) {
    try {
      writeFileSync(claim, "", { flag: "wx", mode: OWNER_ONLY_FILE });
    } catch (error) {
      throw codeOf(error) === "EEXIST" ? refusal(pid) : error;
    }
    const rivals = claimsIn(folder).filter((other) => other.name !== name);
    const holder = rivals.find(isRunning);
    if (!holder) {
      for (const dead of rivals) rmSync(join(folder, dead.name), { force: true });
      return () => withdraw(claim);
    }
    withdraw(claim);
    if (tried === TRIES) throw refusal(holder.pid);
    await new Promise((resolve) => setTimeout(resolve, Math.random() * LONGEST_PAUSE_MS));
  }
}

export function isLocked(folder: string): boolean {
  return claimsIn(folder).some(isRunning);
}

function withdraw(claim: string): void {
  try {
    unlinkSync(claim);
  } catch {
    // The folder is gone or read-only. A claim counts for nothing once its process has ended.
  }
}

function claimsIn(folder: string): (ProcessId & { name: string })[] {
  return readdirSync(folder).flatMap((name) => {
    const [, pid, started, machine] = CLAIM.exec(name) ?? [];
    return machine === undefined ? [] : [{ name, pid: Number(pid), started: Number(started), machine }];
  });
}
