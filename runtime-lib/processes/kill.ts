import { environmentOf, groupOf, type ProcessEntry, type ProcessId, processTable } from "./table.js";

const GRACE_MS = 2000;
const GIVE_UP_MS = 7000;
const POLL_MS = 15;

/** The processes of one attempt, or, without `attempt`, of all attempts that one script process made. */
export interface Family {
  mark: string;
  attempt?: number;
  leaders: readonly ProcessId[];
}

/** Commands inherit this variable, which gives away a descendant even after it has left its process group. */
export const markVariable = (mark: string) => `WFC_RUN_${mark}`;

/** Asks the family to end, forces what is left after a grace period, and resolves once all are gone. */
export async function killFamily(family: Family): Promise<void> {
  const began = Date.now();
  const seen = new Map<number, number>();
  for (;;) {
    const alive = membersOf(family, processTable(), seen);
    const elapsed = Date.now() - began;
    // A process that outlasts SIGKILL is another user's, or stuck in the kernel.
    if (alive.length === 0 || elapsed > GIVE_UP_MS) return;
    // Only the first round is asked: later arrivals are the clean-up that a trap has started.
    const signal = elapsed > GRACE_MS ? "SIGKILL" : seen.size === 0 && "SIGTERM";
    for (const { pid, started } of alive) {
      if (signal) send(pid, signal);
      seen.set(pid, started);
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

function membersOf(family: Family, table: ProcessEntry[], known: Map<number, number>): ProcessEntry[] {
  const prefix = `${markVariable(family.mark)}=`;
  const isMark = (entry: string) =>
    family.attempt === undefined ? entry.startsWith(prefix) : entry === prefix + family.attempt;
  const members = new Set([
    ...family.leaders.flatMap((leader) => groupOf(leader, table)),
    ...table.filter(({ pid, started }) => known.get(pid) === started || environmentOf(pid).some(isMark)),
  ]);
  for (const member of members) {
    for (const entry of table) if (entry.parent === member.pid) members.add(entry);
  }
  return [...members].filter(({ pid }) => pid !== process.pid);
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It ended by itself in the meantime.
  }
}
