// Who is running on this machine: from /proc on Linux, and from `ps` elsewhere.
import { readdirSync, readFileSync, statSync } from "node:fs";

/** Process IDs are reused, so one means something only with its start time and the boot it belongs to. */
export interface ProcessId {
  pid: number;
  started: number;
  machine: string;
}

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  started: number;
}

const HAS_PROC = process.platform === "linux";
/** /proc counts exact ticks since boot. `ps` rounds to seconds of the wall clock. */
const CLOCK_SLACK = HAS_PROC ? 0 : 2000;

let boot: string | undefined;
function machine(): string {
  boot ??= HAS_PROC ? (readProc("sys/kernel/random/boot_id")?.slice(0, 8) ?? "") : "";
  return boot;
}

/** The same for processes that can see each other: those of one boot and one container. */
export const processSpace = (): string =>
  machine() + (statSync("/proc/self/ns/pid", { throwIfNoEntry: false })?.ino ?? "");

/** Identifies a process that began `ageMs` ago. */
export function identify(pid: number, ageMs = 0): ProcessId {
  const started = HAS_PROC ? (procEntry(pid)?.started ?? 0) : Math.round(Date.now() - ageMs);
  return { pid, started, machine: machine() };
}

let self: ProcessId | undefined;
export function thisProcess(): ProcessId {
  self ??= identify(process.pid, process.uptime() * 1000);
  return self;
}

export function isRunning(id: ProcessId): boolean {
  const entry = HAS_PROC ? liveProcEntry(id.pid) : psTable().find(({ pid }) => pid === id.pid);
  return entry !== undefined && isSame(entry, id);
}

/** What is left of the group that `leader` began. Nothing, if the ID has since gone to another process. */
export function groupOf(leader: ProcessId, table: ProcessEntry[]): ProcessEntry[] {
  const members = table.filter((entry) => entry.group === leader.pid);
  const isReused = members.some((entry) => entry.pid === leader.pid && !isSame(entry, leader));
  return isReused || leader.machine !== machine() ? [] : members;
}

export function processTable(): ProcessEntry[] {
  if (!HAS_PROC) return psTable();
  return readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) && liveProcEntry(Number(name))) || []);
}

/** The `NAME=value` entries that a process was started with, where the system tells. */
export function environmentOf(pid: number): string[] {
  return (HAS_PROC && readProc(`${pid}/environ`)?.split("\0")) || [];
}

function isSame(entry: ProcessEntry, id: ProcessId): boolean {
  return id.machine === machine() && Math.abs(entry.started - id.started) <= CLOCK_SLACK;
}

function readProc(path: string): string | undefined {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return undefined; // The process has ended, or is another user's.
  }
}

function procEntry(pid: number): (ProcessEntry & { state?: string }) | undefined {
  const stat = readProc(`${pid}/stat`);
  // proc(5): the name is in parentheses and may hold anything. The state is field 3, and the start time field 22.
  const fields = stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
  if (!fields) return undefined;
  return { pid, state: fields[0], parent: Number(fields[1]), group: Number(fields[2]), started: Number(fields[19]) };
}

function liveProcEntry(pid: number): ProcessEntry | undefined {
  const entry = procEntry(pid);
  return entry?.state === "Z" ? undefined : entry;
}

function psTable(): ProcessEntry[] {
  const { execFileSync } = process.getBuiltinModule("node:child_process");
  const listing = execFileSync("ps", ["-A", "-o", "pid=,ppid=,pgid=,stat=,lstart="], {
    encoding: "utf8",
    env: { PATH: "/bin:/usr/bin", LC_ALL: "C", TZ: "UTC" },
  });
  return listing.split("\n").flatMap((row) => {
    const [pid, parent, group, state, ...date] = row.trim().split(/\s+/);
    if (!state || state.startsWith("Z")) return [];
    const started = Date.parse(`${date.join(" ")} UTC`);
    return { pid: Number(pid), parent: Number(parent), group: Number(group), started };
  });
}
