// What a reset needs besides a snapshot, and how git's own state goes back to it.
import { copyFileSync, existsSync, renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { join, relative } from "node:path";
import { randomWord } from "../journal/runs.js";
import { isNested, isRegularFile, isUnder, type State } from "./changes.js";
import { inspect } from "./files.js";
import { headToKeep, keepStaged } from "./others-work.js";
import type { Position } from "./status.js";
import type { Snapshot, Workspace } from "./workspace.js";

/** The file that shows an operation to be half done, and the command that began it. */
const OPERATIONS = new Map([
  ["MERGE_HEAD", "merge"],
  ["CHERRY_PICK_HEAD", "cherry-pick"],
  ["REVERT_HEAD", "revert"],
  ["rebase-merge", "rebase"],
  ["rebase-apply", "rebase"],
]);

/** Both are paths from the workspace's root. */
interface Extent {
  /** The step's own folder, which stays even if it is empty. */
  folder: string;
  /** Only the files under this go back. */
  reach: string;
}

export interface Pin extends Snapshot, Extent {
  /** A copy of the index, in the store. */
  index: string;
  branches: string[];
  operations: string[];
  /** Uncommitted files exactly as they are. Git's own form drops permissions, and may change line endings. */
  originals: { path: string; raw: State; permissions?: number }[];
  /** The repositories within the reach. */
  nested?: { path: string; pin: Pin }[];
}

export async function pin(workspace: Workspace, snapshot: Snapshot, extent: Extent): Promise<Pin> {
  const index = `index-${randomWord()}`;
  copyIndex(join(workspace.gitFolder, "index"), join(workspace.store, index));
  const uncommitted = await workspace.changes(snapshot.head, snapshot.tree);
  const pending = uncommitted.filter(({ after }) => isRegularFile(after));
  const [raw, branches] = await Promise.all([
    workspace.read(pending, { raw: true }),
    workspace.repository.text(["for-each-ref", "--format=%(refname)", "refs/heads"]),
  ]);
  const originals = pending.map(({ path }) => ({
    path,
    raw: raw.get(path),
    permissions: inspect(workspace.root, path)?.mode,
  }));
  return {
    ...snapshot,
    ...extent,
    index,
    branches: branches.split("\n"),
    operations: operationsIn(workspace),
    originals,
    nested: await pinNested(
      workspace,
      extent,
      uncommitted.filter(isNested).map(({ path }) => path),
    ),
  };
}

/** `changed` are those that differ from HEAD. */
async function pinNested(workspace: Workspace, { folder, reach }: Extent, changed: string[]): Promise<Pin["nested"]> {
  const pins: Pin["nested"] = [];
  for (const path of new Set([...changed, ...(await submodulesOf(workspace))])) {
    const nested = isUnder(reach, path) && (await workspace.nested(path));
    if (nested)
      pins.push({
        path,
        pin: await pin(nested, await nested.snapshot(), { folder: relative(path, folder), reach: "" }),
      });
  }
  return pins;
}

async function submodulesOf({ root, repository }: Workspace): Promise<string[]> {
  if (!existsSync(join(root, ".gitmodules"))) return [];
  const listing = await repository.ask([
    "config",
    "-z",
    "--file",
    ".gitmodules",
    "--get-regexp",
    "^submodule\\..*\\.path$",
  ]);
  return (listing ?? "")
    .split("\0")
    .slice(0, -1)
    .map((entry) => entry.slice(entry.indexOf("\n") + 1));
}

/** Puts HEAD, the branch and the index back, and touches no file. Gives the refs that keep the commits it took off. */
export async function restoreRepository(workspace: Workspace, pinned: Pin, now: Snapshot): Promise<string[]> {
  const { repository: git, gitFolder, store } = workspace;
  const tip = pinned.branch && (await git.ask(["rev-parse", "--verify", "--quiet", pinned.branch]));
  const head = await headToKeep(workspace, pinned, now);
  const refs: string[] = [];
  for (const commit of new Set([now.head, tip])) {
    if (!commit || commit === head) continue;
    const ref = `refs/wfc/discarded/${commit.slice(0, 12)}`;
    await git.text(["update-ref", ref, commit]);
    refs.push(ref);
  }

  for (const marker of operationsIn(workspace))
    if (!pinned.operations.includes(marker)) await git.run([OPERATIONS.get(marker) ?? "", "--quit"]);
  if (now.head !== head || now.branch !== pinned.branch) await moveHead(workspace, { head, branch: pinned.branch });
  // The next attempt will want to make this branch again.
  if (now.branch && now.branch !== pinned.branch && !pinned.branches.includes(now.branch))
    await git.text(["update-ref", "-d", now.branch]);

  const index = join(gitFolder, "index");
  const restored = `${index}.wfc`;
  if (!copyIndex(join(store, pinned.index), restored)) rmSync(restored, { force: true });
  await keepStaged(workspace, pinned, now, head, restored);
  if (existsSync(restored)) renameSync(restored, index);
  else rmSync(index, { force: true });
  return refs;
}

/** Touches neither the files nor the index. */
export async function moveHead({ repository: git }: Workspace, { head, branch }: Position): Promise<void> {
  if (head) await git.text(["update-ref", "-m", "wfc", "--no-deref", branch ?? "HEAD", head]);
  else if (branch) await git.text(["update-ref", "-d", branch]);
  if (branch) await git.text(["symbolic-ref", "HEAD", branch]);
}

const operationsIn = ({ gitFolder }: Workspace) =>
  [...OPERATIONS.keys()].filter((marker) => existsSync(join(gitFolder, marker)));

/** Git trusts an entry's cached times only if they are older than the index itself, so the copy keeps its age. */
function copyIndex(from: string, to: string): boolean {
  const stats = statSync(from, { throwIfNoEntry: false });
  if (!stats) return false;
  copyFileSync(from, to);
  utimesSync(to, stats.atime, stats.mtime);
  return true;
}
