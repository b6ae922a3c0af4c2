// Processes that no running step owns any more.
import { type History, isUnsettled, type StepHistory } from "../journal/history.js";
import { GROUP_KINDS } from "../journal/records.js";
import { killFamily } from "../processes/kill.js";
import type { Session } from "./session.js";

/** Ends what the attempts of a dead process left running, before anything else can collide with it. */
export async function killLeftovers({ end, steps }: History): Promise<void> {
  if (end) return;
  const open = [...steps.values()].filter((past) => isUnsettled(past) && mayHaveProcesses(past));
  await Promise.all(
    open.map(({ mark, start, processes }) => killFamily({ mark, attempt: start.line, leaders: processes })),
  );
}

/** A crash can come between starting a command and recording it. Thousands of gates may be open, and start none. */
function mayHaveProcesses({ start: { kind }, processes }: StepHistory): boolean {
  return processes.length > 0 || !(kind === "gate" || GROUP_KINDS.includes(kind));
}

/**
 * Ends what finished steps left in the background, in this process or in an earlier one.
 * Those of earlier processes are found by their mark alone: by now their group's ID may be a stranger's.
 */
export async function killBackground({ journal: { history }, mark: own }: Session): Promise<void> {
  await Promise.all(
    [...history.leaders].map(([mark, leaders]) => killFamily({ mark, leaders: mark === own ? leaders : [] })),
  );
}
