import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { Attempt, Task } from "../engine/action.js";
import { argumentError, assertNoMisses, Halt } from "../errors.js";
import { type Claim, takeTurn } from "./turns.js";
import { Watch } from "./watch.js";
import { Workspace } from "./workspace.js";

export interface WatchSettings {
  cwd?: string;
  /** A failed or interrupted attempt is undone. */
  reset?: boolean;
  /** What the step changes is judged, so no other watched step may run in the workspace meanwhile. */
  isJudged?: boolean;
  /** No other watched step runs in its folder meanwhile, nor any that names one of these. */
  exclusive?: string[];
  /** An interrupted attempt left the workspace in a state to go on from. */
  isIntact?: boolean;
}

/** Runs one attempt when its turn has come, and keeps or undoes what it changes. */
export async function watching<T>(
  attempt: Attempt,
  { cwd, reset, isJudged, exclusive, isIntact }: WatchSettings,
  work: (watch: Watch) => Promise<T>,
): Promise<T> {
  const { run, signal } = attempt;
  const folder = realFolder(attempt, cwd);
  const workspace = await workspaceOf(attempt, folder);
  const territory = isJudged ? workspace.root : folder;
  const claims: Claim[] = [
    { resource: territory, exclusive: Boolean(isJudged || reset || exclusive) },
    ...(exclusive ?? []).map((name) => ({ resource: `${run.id}:${name}`, exclusive: true })),
  ];

  const wait = (others: Promise<unknown>) => attempt.untimed(() => others);
  return takeTurn(claims, wait, async () => {
    signal.throwIfAborted();
    const watch = await Watch.open(attempt, workspace, { folder, resets: reset ? territory : undefined, isIntact });
    const result = await work(watch).catch(async (error: unknown) => {
      // After a signal the resume decides, as it does after a crash.
      if (!(error instanceof Halt)) await watch.fail();
      throw error;
    });
    await watch.succeed();
    return result;
  });
}

/** `recovery: reset` for a command or a tool. */
export function resetting<T>(task: Task<T>): Task<T> {
  return {
    ...task,
    perform: (attempt) =>
      watching(attempt, { cwd: task.place?.cwd, reset: true }, async () => {
        const product = await task.perform(attempt);
        assertNoMisses(await attempt.missesOf(product), product.value);
        return { ...product, isVerified: true };
      }),
  };
}

/** For a command, so that a step beside it neither undoes what it writes nor is blamed for that. */
export function takingTurns<T>(task: Task<T>): Task<T> {
  return {
    ...task,
    perform(attempt) {
      const claim = { resource: realFolder(attempt, task.place?.cwd), exclusive: false };
      return takeTurn(
        [claim],
        (others) => attempt.untimed(() => others),
        async () => task.perform(attempt),
      );
    },
  };
}

function realFolder({ environment }: Attempt, cwd = ""): string {
  const named = resolve(environment.cwd, cwd);
  if (!existsSync(named)) throw argumentError(`The folder ${cwd} does not exist.`);
  return realpathSync(named);
}

/** By run, and by folder. */
const workspaces = new WeakMap<object, Map<string, Promise<Workspace>>>();

function workspaceOf({ environment, run }: Attempt, folder: string): Promise<Workspace> {
  const known = workspaces.get(environment) ?? new Map<string, Promise<Workspace>>();
  const workspace = known.get(folder) ?? Workspace.at(folder, run.folder, environment.inherited);
  workspaces.set(environment, known.set(folder, workspace));
  return workspace;
}
