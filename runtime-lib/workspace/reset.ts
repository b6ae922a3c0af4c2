import { chmodSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { randomWord } from "../journal/runs.js";
import { type Change, isNested, isUnder } from "./changes.js";
import { inspect, locate, moveAside, replaceFile } from "./files.js";
import { type Pin, restoreRepository } from "./pin.js";
import type { Workspace } from "./workspace.js";

/** What a reset has taken away in one repository, where it has put that, and what it could not undo. */
export interface Discarded {
  root: string;
  paths: string[];
  patch?: string;
  refs: string[];
  /** Repositories that are gone, or were not pinned. */
  unrestored: string[];
}

/**
 * Puts the files, the index and the branch back as they were pinned, in nested repositories too.
 * What goes is first written to `<stem>.patch`, or, if no patch can hold it, moved to the folder `stem`.
 */
export async function reset(workspace: Workspace, pinned: Pin, stem: string): Promise<Discarded[]> {
  const inner: Discarded[] = [];
  for (const [index, { path, pin }] of (pinned.nested ?? []).entries()) {
    const nested = await workspace.nested(path);
    // One that was made anew in the same place lacks the commit to go back to.
    if (nested && (!pin.head || (await nested.snapshotOf(pin.head))))
      inner.push(...(await reset(nested, pin, `${stem}.${index + 1}`)));
  }

  const { root } = workspace;
  const patch = `${stem}.patch`;
  const refs = await restoreRepository(workspace, pinned, await workspace.snapshot());
  const undone = new Map<string, Change>();
  for (;;) {
    const changes = (await workspace.look(pinned.tree)).changes.filter(
      ({ path }) => !undone.has(path) && isUnder(pinned.reach, path),
    );
    const files = changes.filter((change) => !isNested(change));
    // Changed rules make the user's ignored files look new, and hide the step's own. So the rules go back first.
    const rules = files.filter(({ path }) => basename(path) === ".gitignore");
    // Without its `.git`, a repository that the step has made is files like any others.
    const made = changes.filter(
      (change) => isNested(change) && !change.before && inspect(root, join(change.path, ".git")),
    );
    if (rules.length === 0 && made.length > 0) {
      for (const { path } of made) moveAside(root, join(path, ".git"), stem);
      continue;
    }
    const batch = rules.length > 0 ? rules : files;
    if (batch.length > 0) {
      for (const change of batch) undone.set(change.path, change);
      replaceFile(patch, await workspace.patch([...undone.values()]), { durable: true });
      await undo(workspace, pinned, batch, stem);
    }
    if (rules.length > 0) continue;
    const unrestored = changes.filter(isNested).map(({ path }) => path);
    return [
      { root, paths: [...undone.keys()], patch: undone.size > 0 ? patch : undefined, refs, unrestored },
      ...inner,
    ];
  }
}

async function undo(workspace: Workspace, pinned: Pin, changes: Change[], attic: string): Promise<void> {
  const { root, git, store } = workspace;
  for (const { path, after } of changes) if (after) rmSync(locate(root, path), { force: true });
  for (const { path, before } of changes) if (!before) removeEmptyFolders(root, dirname(path), pinned.folder);

  const wanted = new Map(changes.flatMap(({ path, before }) => (before ? [[path, before] as const] : [])));
  for (const path of wanted.keys()) clearTheWay(root, path, attic);
  const env = { GIT_INDEX_FILE: join(store, `index-${randomWord()}`) };
  const input = [...wanted].map(([path, state]) => `${state}\t${path}\0`).join("");
  await git.text(["update-index", "-z", "--index-info"], { env, input });
  await git.text(["checkout-index", "--all", "--force"], { env });

  for (const { path, raw, permissions } of pinned.originals) {
    if (!wanted.has(path) || !raw || permissions === undefined) continue;
    writeFileSync(locate(root, path), await git.bytes(["cat-file", "blob", raw.replace(/^\d+ /, "")]));
    chmodSync(locate(root, path), permissions);
  }
}

/** What still stands where a file has to go is ignored by git, and so is in no patch. It moves to `attic`. */
function clearTheWay(root: string, path: string, attic: string): void {
  for (let part = path; part !== "."; part = dirname(part)) {
    const stats = inspect(root, part);
    if (stats && (part === path || !stats.isDirectory())) moveAside(root, part, attic);
  }
}

function removeEmptyFolders(root: string, deepest: string, spared: string): void {
  try {
    for (let folder = deepest; folder !== "." && folder !== spared; folder = dirname(folder))
      rmdirSync(locate(root, folder));
  } catch {
    // The folder holds other things.
  }
}
