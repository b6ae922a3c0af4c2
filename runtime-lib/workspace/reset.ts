import { existsSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { randomWord } from "../journal/runs.js";
import { replaceFile } from "./files.js";
import { nulList } from "./git.js";
import { type Change, copyIndex, type Snapshot, type Workspace } from "./workspace.js";

const NESTED_REPOSITORY = /^160000 /;

/** A snapshot with what a reset needs besides: the user's staged work. */
export interface Pin extends Snapshot {
  index: string;
}

export async function pin(workspace: Workspace): Promise<Pin> {
  const index = `pinned-${randomWord()}`;
  copyIndex(workspace.indexFile, join(workspace.store, index));
  return { ...(await workspace.snapshot()), index };
}

/**
 * Puts the files under `folder`, the index and the branch back as they were pinned.
 * Before it touches anything, it writes what it discards to `patchFile`. Gives whether there was anything.
 */
export async function reset(workspace: Workspace, pinned: Pin, folder: string, patchFile: string): Promise<boolean> {
  const now = await workspace.snapshot();
  const prefix = relative(workspace.root, folder);
  const isInside = ({ path }: Change) => prefix === "" || path.startsWith(`${prefix}/`);
  const isFile = ({ before = "", after = "" }: Change) =>
    !NESTED_REPOSITORY.test(before) && !NESTED_REPOSITORY.test(after);
  const changes = (await workspace.changes(pinned.tree, now.tree)).filter(isInside).filter(isFile);
  if (changes.length > 0)
    replaceFile(patchFile, await workspace.patch(pinned.tree, await workspace.treeWith(pinned.tree, changes)), {
      durable: true,
    });

  await restoreBranch(workspace, pinned, now);
  const kept = changes.filter(({ before }) => before !== undefined).map(({ path }) => path);
  const added = changes.filter(({ before }) => before === undefined).map(({ path }) => path);
  const restore = (paths: string[]) =>
    workspace.withIndex(undefined, async (git) => {
      await git.text(["read-tree", pinned.tree]);
      await git.text(["checkout-index", "--force", "-z", "--stdin"], { input: nulList(paths) });
    });
  // A file of the user's, such as .env, looks new if the step changed the rules that hid it. So the rules go back first.
  const isRules = (path: string) => /(^|\/)\.gitignore$/.test(path);
  if (kept.some(isRules)) await restore(kept.filter(isRules));
  for (const path of added.filter(isRules)) remove(workspace.root, path);
  const ignored = await ignoredAmong(workspace, added);
  for (const path of added) if (!ignored.has(path)) remove(workspace.root, path);
  if (kept.length > 0) await restore(kept);

  const index = join(workspace.store, pinned.index);
  if (existsSync(index)) {
    copyIndex(index, `${workspace.indexFile}.wfc`);
    renameSync(`${workspace.indexFile}.wfc`, workspace.indexFile);
  } else rmSync(workspace.indexFile, { force: true });
  return changes.length > 0 || now.head !== pinned.head;
}

/** Commits that the step made stay reachable under `refs/wfc/discarded/`. */
async function restoreBranch({ repository: git }: Workspace, pinned: Snapshot, now: Snapshot): Promise<void> {
  const tip =
    pinned.branch &&
    (pinned.branch === now.branch ? now.head : await git.ask(["rev-parse", "--verify", "--quiet", pinned.branch]));
  for (const commit of new Set([now.head, tip])) {
    if (commit && commit !== pinned.head)
      await git.text(["update-ref", `refs/wfc/discarded/${commit.slice(0, 12)}`, commit]);
  }
  if (!pinned.branch) {
    if (pinned.head && (now.head !== pinned.head || now.branch))
      await git.text(["update-ref", "--no-deref", "HEAD", pinned.head]);
    return;
  }
  if (now.branch !== pinned.branch) await git.text(["symbolic-ref", "HEAD", pinned.branch]);
  if (tip !== pinned.head)
    await git.text(
      pinned.head
        ? ["update-ref", "-m", "wfc: reset", pinned.branch, pinned.head]
        : ["update-ref", "-d", pinned.branch],
    );
}

async function ignoredAmong({ repository }: Workspace, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  // It takes no pathspec magic, and would read a leading colon as that.
  const input = nulList(paths.map((path) => `./${path}`));
  const listed = await repository.ask(["check-ignore", "--no-index", "-z", "--stdin"], { input, withHooks: true });
  return new Set(listed?.split("\0").map((path) => path.slice("./".length)));
}

function remove(root: string, path: string): void {
  rmSync(join(root, path), { force: true });
  try {
    for (let folder = dirname(path); folder !== "."; folder = dirname(folder)) rmdirSync(join(root, folder));
  } catch {
    // The folder holds other things.
  }
}
