// Puts what steps changed back when a run is resumed in a checkout that lacks it.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { findExecutable } from "../agents/programs.js";
import type { Facility } from "../engine/facility.js";
import type { Session } from "../engine/session.js";
import { Refusal } from "../errors.js";
import type { History } from "../journal/history.js";
import type { State } from "./changes.js";
import { replaceFile } from "./files.js";
import { type KeptFile, keptFolder, readKept } from "./kept.js";
import { type Files, missingPaths, reapply } from "./reapply.js";
import { Workspace } from "./workspace.js";

/** How a process of the run left the files that steps had changed. Later steps may have changed them on purpose. */
interface Sighting {
  line: number;
  checkout: string;
  head?: string;
  states: [path: string, state: State | null][];
}

type Sightings = Record<string, Sighting | undefined>;

export function carryChanges(): Facility<unknown> {
  return {
    admit({ inherited }) {
      if (!findExecutable(["git"], inherited.PATH))
        throw new Refusal("This workflow needs git, to keep track of what its steps change. It is not on PATH.");
    },
    async open(session) {
      const sightings = readSightings(session);
      for (const [root, kept] of keptByRoot(session)) {
        const workspace = await workspaceAt(session, root);
        if (await restore(session, workspace, kept, sightings[root])) await recordSighting(session, root, kept);
      }
    },
    async close(session, status) {
      if (status === "success")
        return rmSync(join(session.journal.folder, "snapshots"), { recursive: true, force: true });
      for (const [root, kept] of keptByRoot(session)) await recordSighting(session, root, kept);
    },
  };
}

/** Gives whether the checkout was another one, or was mended. */
async function restore(session: Session, workspace: Workspace, all: KeptFile[], seen?: Sighting): Promise<boolean> {
  const { history } = session.journal;
  const last = all.at(-1);
  const left = seen && seen.line >= (last?.endLine ?? 0) ? seen : undefined;
  const files = await filesOf(workspace, all);
  const leftStates = new Map(left?.states.map(([path, state]) => [path, state ?? undefined]));
  const isAsLeft = (path: string) => leftStates.has(path) && leftStates.get(path) === files.states.get(path);
  const isSameCheckout = (left ?? last)?.checkout === workspace.identity;
  // In its own checkout, what a failed step left is the user's to clear away before it runs again.
  const kept = isSameCheckout ? all.filter((step) => !step.isUnfinished || isTolerated(history, step)) : all;
  const missing = missingPaths(kept, files.states).map((paths) => paths.filter((path) => !isAsLeft(path)));

  if (isSameCheckout && hasActedSince(history, left?.line ?? last?.endLine ?? 0)) return false;
  if (isSameCheckout && !isWiped(kept, missing, files)) {
    const edited = [...new Set(missing.flat())];
    if (edited.length > 0)
      session.progress.notice(`These files are no longer as the run left them, and stay so: ${edited.join(", ")}`);
    return false;
  }
  const hasCommits = left !== undefined && left.head === files.head;
  for (const step of await reapply(workspace, kept, missing, hasCommits))
    session.progress.notice(`The changes of ${step} were missing from this checkout, and have been applied again.`);
  return true;
}

/** All that some step and those after it did is gone. Anything less is an edit of the user's, and stands. */
function isWiped(kept: KeptFile[], missing: string[][], { states }: Files): boolean {
  const first = missing.findIndex((paths) => paths.length > 0);
  if (first < 0) return false;
  const changes = kept.slice(first).flatMap((step) => step.changes);
  const originals = new Map(changes.toReversed().map(({ path, before }) => [path, before]));
  return [...originals].every(([path, state]) => states.get(path) === state);
}

const isTolerated = (history: History, { step }: KeptFile) => history.steps.get(step)?.finish?.tolerated === true;

/** After a crash, a step that finished later may be what undid the changes. One that runs again needs them. */
function hasActedSince(history: History, line: number): boolean {
  return [...history.steps.values()].some(
    ({ start, finish }) =>
      start.line > line &&
      /^(shell|tool|agent)$/.test(start.kind) &&
      (finish?.status === "success" || finish?.tolerated),
  );
}

async function filesOf(workspace: Workspace, kept: KeptFile[]): Promise<Files> {
  const paths = [...new Set(kept.flatMap(({ changes }) => changes.map(({ path }) => path)))];
  const [found, head] = await Promise.all([
    workspace.read(paths.map((path) => ({ path }))),
    workspace.repository.ask(["rev-parse", "--verify", "--quiet", "HEAD"]),
  ]);
  return { head, states: new Map(paths.map((path) => [path, found.get(path)])) };
}

/** Inner repositories come first: the workspace around one finds it mended, or refuses the run. */
function keptByRoot({ journal, environment }: Session): [root: string, kept: KeptFile[]][] {
  const folderOf = (root: string) => join(environment.cwd, root);
  const all = readKept(journal.folder).filter(
    ({ root, isNested }) => !isNested || existsSync(join(folderOf(root), ".git")),
  );
  return [...new Set(all.map(({ root }) => root))]
    .sort((a, b) => folderOf(b).length - folderOf(a).length)
    .map((root) => [root, all.filter((kept) => kept.root === root)]);
}

function workspaceAt({ journal, environment }: Session, root: string): Promise<Workspace> {
  const folder = join(environment.cwd, root);
  if (!existsSync(folder)) throw new Refusal(`Steps of this run changed files in ${folder}, which is gone.`);
  return Workspace.at(folder, journal.folder, environment.inherited);
}

const sightingsFile = ({ journal }: Session) => join(keptFolder(journal.folder), "last-seen");

function readSightings(session: Session): Sightings {
  const file = sightingsFile(session);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
}

async function recordSighting(session: Session, root: string, kept: KeptFile[]): Promise<void> {
  const workspace = await workspaceAt(session, root);
  const { head, states } = await filesOf(workspace, kept);
  const sighting = { line: session.journal.history.lines, checkout: workspace.identity, head, states: [...states] };
  replaceFile(sightingsFile(session), JSON.stringify({ ...readSightings(session), [root]: sighting }), {
    durable: true,
  });
}
