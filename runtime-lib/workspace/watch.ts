import { existsSync, realpathSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Attempt, Task } from "../engine/action.js";
import { argumentError, Halt, listMisses, verificationError } from "../errors.js";
import { keepChanges } from "./carry.js";
import { type Pin, pin, reset } from "./reset.js";
import { type Claim, takeTurn } from "./turns.js";
import { type Change, type Snapshot, Workspace } from "./workspace.js";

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

interface Look {
  now: Snapshot;
  changes: Change[];
}

/** A step's view of its workspace. */
export interface Watch {
  workspace: Workspace;
  /** A path from the workspace's root, as one from the step's folder. */
  fromFolder(path: string): string;
  /** As the step's first attempt found it. A later baseline would forgive what an earlier attempt did. */
  baseline: Snapshot;
  /** The workspace was just reset after an interruption. */
  wasReset: boolean;
  /** Takes a snapshot, and gives what has changed since the baseline. */
  look(): Promise<Look>;
  /** What `look` last gave. */
  seen(): Promise<Look>;
}

interface Baseline extends Pin {
  line: number;
  checkout: string;
}

const workspaces = new WeakMap<object, Map<string, Promise<Workspace>>>();

/** Runs one attempt with its workspace pinned, and keeps or undoes what it changes. */
export async function watching<T>(
  attempt: Attempt,
  settings: WatchSettings,
  work: (watch: Watch) => Promise<T>,
): Promise<T> {
  const { environment, run, signal } = attempt;
  const named = resolve(environment.cwd, settings.cwd ?? "");
  if (!existsSync(named)) throw argumentError(`The folder ${settings.cwd} does not exist.`);
  const folder = realpathSync(named);
  const workspace = await workspaceOf(attempt, folder);
  const claims: Claim[] = [
    {
      resource: settings.isJudged ? workspace.root : folder,
      exclusive: Boolean(settings.isJudged || settings.reset || settings.exclusive),
    },
    ...(settings.exclusive ?? []).map((name) => ({ resource: `${run.id}:${name}`, exclusive: true })),
  ];

  return takeTurn(
    claims,
    (others) => attempt.untimed(() => others),
    async () => {
      signal.throwIfAborted();
      const recalled = attempt.recall<Baseline>("baseline");
      // What an interrupted attempt did in another checkout is not here to undo.
      const earlier = recalled?.checkout === workspace.identity ? recalled : undefined;
      const undo = async (pinned: Pin) => {
        const patch = join(
          run.folder,
          "discarded",
          `${encodeURIComponent(attempt.path).slice(-200)}.${Date.now()}.patch`,
        );
        if (await reset(workspace, pinned, folder, patch))
          attempt.notice(`was reset. What it had changed is in ${relative("", patch)}.`);
      };
      const wasReset = Boolean(recalled && (!earlier || (settings.reset && !settings.isIntact)));
      if (earlier && wasReset && attempt.recall("open") === true) await undo(earlier);
      // After a reset the workspace is pinned anew, so that the next one spares what others have done since.
      const isKept = earlier && !(settings.reset && wasReset);
      const baseline = isKept
        ? earlier
        : {
            ...(await (settings.reset ? pin(workspace) : unpinned(workspace))),
            line: attempt.family.attempt ?? 0,
            checkout: workspace.identity,
          };
      if (!isKept) attempt.remember("baseline", baseline);
      attempt.remember("open", true);

      let latest: Look | undefined;
      const look = async () => {
        const now = await workspace.snapshot();
        latest = { now, changes: await workspace.changes(baseline.tree, now.tree) };
        return latest;
      };
      const seen = async () => latest ?? look();
      const fromFolder = (path: string) => relative(folder, join(workspace.root, path));
      const keep = async ({ now, changes }: Look) =>
        keepChanges(
          workspace,
          run.folder,
          baseline.line,
          { step: attempt.path, before: baseline, after: now, changes },
          environment.cwd,
        );
      try {
        const result = await work({ workspace, fromFolder, baseline, wasReset, look, seen });
        await keep(await seen());
        return result;
      } catch (error) {
        // After a signal the resume decides, as it does after a crash.
        if (error instanceof Halt) throw error;
        if (settings.reset) await undo(baseline);
        else await keep(await look());
        attempt.remember("open", false);
        throw error;
      }
    },
  );
}

const unpinned = async (workspace: Workspace): Promise<Pin> => ({ ...(await workspace.snapshot()), index: "" });

function workspaceOf({ environment, run }: Attempt, folder: string): Promise<Workspace> {
  const known = workspaces.get(environment) ?? new Map<string, Promise<Workspace>>();
  workspaces.set(environment, known);
  const workspace = known.get(folder) ?? Workspace.at(folder, run.folder, environment.inherited);
  known.set(folder, workspace);
  return workspace;
}

/** `recovery: reset` for a command or a tool. */
export function resetting<T>(task: Task<T>): Task<T> {
  return {
    ...task,
    perform: (attempt) =>
      watching(attempt, { cwd: task.place?.cwd, reset: true }, async () => {
        const product = await task.perform(attempt);
        const misses = await attempt.missesOf(product);
        if (misses.length > 0) throw verificationError(`Verification failed:\n${listMisses(misses)}`, product.value);
        return { ...product, isVerified: true };
      }),
  };
}
