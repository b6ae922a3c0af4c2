import { nulList } from "./git.js";
import type { Change, Snapshot, Workspace } from "./workspace.js";

/** One go of an agent step at the workspace. */
interface Go {
  before: Snapshot;
  changes: Change[];
}

export interface CommitRequest {
  paths: ReadonlySet<string>;
  /** What agents have done in this run, oldest first. */
  goes: Go[];
  /** Files that go in whoever changed them. */
  also: string[];
  message: string;
}

/** Commits those of `paths` whose uncommitted edits are all agents' work. One with any of the user's is left out. */
export async function commitChanges(
  workspace: Workspace,
  { paths, goes, also, message }: CommitRequest,
): Promise<{ leftOut: string[]; isMade: boolean }> {
  if (!workspace.isRepository) return { leftOut: [], isMade: false };
  const { repository: git } = workspace;
  const now = await workspace.snapshot();
  const uncommitted = await workspace.changes(now.head, now.tree);
  const candidates = uncommitted.filter(({ path }) => paths.has(path) && !also.includes(path));
  const leftOut = await editedByOthers(workspace, candidates, goes);
  const own = uncommitted
    .map(({ path }) => path)
    .filter((path) => also.includes(path) || (paths.has(path) && !leftOut.has(path)));
  if (own.length > 0) {
    const pathspec = ["--pathspec-from-file=-", "--pathspec-file-nul"];
    const options = { input: nulList(own.map((path) => `:(literal)${path}`)), withHooks: true };
    // A deleted file stays in the index until the commit, which has to find it there.
    const present = new Set(uncommitted.flatMap(({ path, after }) => (after ? path : [])));
    const input = nulList(own.filter((path) => present.has(path)));
    await git.text(["update-index", "--add", "--replace", "-z", "--stdin"], { input });
    // `--only` leaves whatever else is staged as it is.
    await git.text(["commit", "--quiet", "--only", "--message", message, ...pathspec], options);
  }
  return { leftOut: [...leftOut], isMade: own.length > 0 };
}

/** Follows each file back through the goes. It is the agents' if that leads, without a break, to a committed state. */
async function editedByOthers(workspace: Workspace, uncommitted: Change[], goes: Go[]): Promise<Set<string>> {
  const others = new Set(uncommitted.map(({ path }) => path));
  const states = new Map(uncommitted.map(({ path, after }) => [path, after]));
  for (const { before, changes } of goes.toReversed()) {
    const touched = changes.filter(({ path }) => states.has(path));
    if (touched.length === 0) continue;
    const pending = new Set((await workspace.changes(before.head, before.tree)).map(({ path }) => path));
    for (const change of touched) {
      const isUnbroken = states.get(change.path) === change.after;
      if (isUnbroken && pending.has(change.path)) states.set(change.path, change.before);
      else states.delete(change.path);
      if (isUnbroken && !pending.has(change.path)) others.delete(change.path);
    }
  }
  return others;
}
