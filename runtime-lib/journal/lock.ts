import { readdirSync, readFileSync, statSync, unlinkSync, utimes, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf, Refusal } from "../errors.js";
import { isRunning, type ProcessId, processSpace, thisProcess } from "../processes/table.js";
import { OWNER_ONLY_FILE } from "./disk.js";

const CLAIM = /^lock_(\d+)_(\d+)_(.*)$/;
const TRIES = 6;
const LONGEST_PAUSE_MS = 40;
/** A holder touches its claim this often. One that cannot be seen is taken for dead after `TRIES - 1` missed beats. */
const BEAT_MS = 1000;

type Claim = ProcessId & { name: string };

/**
 * Takes the run in `folder` for this process, and gives the function that lets it go.
 *
 * Each contender first files a claim and then looks for others, so two can never both win, and a dead holder's
 * claim can be ignored without the race that replacing one shared lock file has. Two that see each other both
 * withdraw, and try again after a random pause. The claim holds `space`; an empty one takes no room on a full disk.
 */
export async function lockRun(folder: string, space = processSpace()): Promise<() => void> {
  const { pid, started, machine } = thisProcess();
  const name = `lock_${pid}_${started}_${machine}`;
  const claim = join(folder, name);
  const refusal = (holder: number) => new Refusal(`The run in ${folder} is in use by process ${holder}.`);
  for (let tried = 1; ; tried++) {
    try {
      writeFileSync(claim, space, { flag: "wx", mode: OWNER_ONLY_FILE });
    } catch (error) {
      throw codeOf(error) === "EEXIST" ? refusal(pid) : error;
    }
    const rivals = claimsIn(folder).filter((other) => other.name !== name);
    const afar = rivals.find((rival) => beatsAfar(folder, rival));
    const holder = afar ?? rivals.find(isRunning);
    if (!holder) {
      for (const dead of rivals) withdraw(join(folder, dead.name));
      const beat = setInterval(() => utimes(claim, new Date(), new Date(), () => {}), BEAT_MS).unref();
      return () => {
        clearInterval(beat);
        withdraw(claim);
      };
    }
    withdraw(claim);
    if (tried === TRIES) throw refusal(holder.pid);
    // The tries outlast a fresh claim that is dead, as one that came with a copy of the folder.
    const pause = (afar ? BEAT_MS : 0) + Math.random() * LONGEST_PAUSE_MS;
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

export function isLocked(folder: string): boolean {
  return claimsIn(folder).some((claim) => beatsAfar(folder, claim) || isRunning(claim));
}

function withdraw(claim: string): void {
  try {
    unlinkSync(claim);
  } catch {
    // The folder is gone or read-only. A claim counts for nothing once its process has ended.
  }
}

function claimsIn(folder: string): Claim[] {
  return readdirSync(folder).flatMap((name) => {
    const [, pid, started, machine] = CLAIM.exec(name) ?? [];
    return machine === undefined ? [] : [{ name, pid: Number(pid), started: Number(started), machine }];
  });
}

/** Whether the claim is of a process on another machine or in another container, which has touched it of late. */
function beatsAfar(folder: string, { name }: Claim): boolean {
  const file = join(folder, name);
  try {
    // An empty claim is an earlier version's, which has no beat, or is of a contender that has yet to see this one.
    const isAfar = !["", processSpace()].includes(readFileSync(file, "utf8"));
    return isAfar && Date.now() - statSync(file).mtimeMs < (TRIES - 1) * BEAT_MS;
  } catch {
    return false; // It has been withdrawn.
  }
}
