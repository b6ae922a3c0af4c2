import { nulList } from "./git.js";
import type { Change, Snapshot, Workspace } from "./workspace.js";

/**
 * Commits what a step changed, and nothing that was pending before it. A file that had pending edits of the user's
 * is left out whole. `also` goes in with it, if there is anything to commit.
 */
export async function commitChanges(
  workspace: Workspace,
  before: Snapshot,
  changes: Change[],
  message: string,
  also: string[],
): Promise<{ leftOut: string[]; isMade: boolean }> {
  if (!workspace.isRepository) return { leftOut: [], isMade: false };
  const { repository: git } = workspace;
  const now = await workspace.snapshot();
  const pathsOf = async (from: string | undefined, to: string) =>
    new Set((await workspace.changes(from, to)).map(({ path }) => path));
  const [pending, uncommitted] = await Promise.all([pathsOf(before.head, before.tree), pathsOf(now.head, now.tree)]);
  const paths = changes.map(({ path }) => path).filter((path) => uncommitted.has(path));
  const own = paths.filter((path) => !pending.has(path));
  if (own.length > 0) {
    own.push(...also.filter((path) => uncommitted.has(path)));
    const pathspec = ["--pathspec-from-file=-", "--pathspec-file-nul"];
    const options = { input: nulList(own.map((path) => `:(literal)${path}`)), withHooks: true };
    await git.text(["update-index", "--add", "--remove", "-z", "--stdin"], { input: nulList(own) });
    // `--only` leaves whatever else is staged as it is.
    await git.text(["commit", "--quiet", "--only", "--message", message, ...pathspec], options);
  }
  return { leftOut: paths.filter((path) => pending.has(path)), isMade: own.length > 0 };
}
