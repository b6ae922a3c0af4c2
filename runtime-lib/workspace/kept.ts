// What each step changed, in the run's `changes/` folder.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Change, isNested } from "./changes.js";
import { fileNameOf, replaceFile } from "./files.js";
import type { Snapshot, Workspace } from "./workspace.js";

/** `<line>-<step>.json`, beside a `.patch` and, if the step made commits, a `.bundle` and a `.rest.patch`. */
export interface Kept {
  step: string;
  /** The journal's lines at which the step began and ended. */
  line: number;
  endLine: number;
  /** The step failed, and its next attempt builds on this. */
  isUnfinished: boolean;
  /** The workspace's root, from the folder that the run works in. */
  root: string;
  checkout: string;
  before: Snapshot;
  after: Snapshot;
  changes: Change[];
  /** What it changed of the ignored settings. No patch holds that. */
  settings?: Change[];
  /** The root is a repository within the step's workspace. */
  isNested?: boolean;
}

export type KeptFile = Kept & { stem: string };

export const keptFolder = (runFolder: string) => join(runFolder, "changes");

export const hasMoved = ({ before, after }: Kept) => before.head !== after.head || before.branch !== after.branch;

/** Ends the stem of a nested repository's record. `fileNameOf` never gives it. */
const NESTED = "@";

export async function keepChanges(workspace: Workspace, runFolder: string, kept: Kept): Promise<void> {
  const folder = keptFolder(runFolder);
  // A record of an earlier attempt may be of a repository that this one has put back.
  for (const name of namesIn(folder))
    if (name.startsWith(`${kept.line}-`) && name.endsWith(`${NESTED}.json`)) rmSync(join(folder, name));
  await keep(workspace, folder, kept);
}

async function keep(workspace: Workspace, folder: string, kept: Kept): Promise<void> {
  const { before, after, changes } = kept;
  const name = kept.isNested ? fileNameOf(`${kept.step} ${kept.root}`) + NESTED : fileNameOf(kept.step);
  const stem = join(folder, `${kept.line}-${name}`);
  const save = (extension: string, content: string | Buffer) =>
    replaceFile(`${stem}.${extension}`, content, { durable: true });
  if (changes.length === 0 && !hasMoved(kept) && !kept.settings?.length) return rmSync(`${stem}.json`, { force: true });

  for (const change of changes.filter(isNested)) await keepNested(workspace, folder, kept, change);
  save("patch", await workspace.patch(changes));
  if (after.head && hasMoved(kept)) {
    const commits = ["HEAD", ...(before.head ? [`^${before.head}`] : [])];
    const bundle = await workspace.repository.run(["bundle", "create", "--quiet", "-", ...commits]);
    // A step that only went back in history, or to another branch, has no commits to carry.
    if (bundle.code === 0) save("bundle", bundle.stdout);
    const own = new Set(changes.map(({ path }) => path));
    const uncommitted = await workspace.changes(after.head, after.tree);
    save("rest.patch", await workspace.patch(uncommitted.filter(({ path }) => own.has(path))));
  }
  save("json", JSON.stringify(kept));
}

async function keepNested(outer: Workspace, folder: string, kept: Kept, change: Change): Promise<void> {
  const nested = await outer.nested(change.path);
  const before = change.before && (await nested?.snapshotOf(change.before.replace(/^\d+ /, "")));
  if (!nested || !before) return;
  const { now, changes } = await nested.look(before.tree);
  const place = { root: join(kept.root, change.path), checkout: nested.identity, isNested: true };
  // Which branch it was on is not recorded.
  await keep(nested, folder, {
    ...kept,
    ...place,
    before: { ...before, branch: now.branch },
    after: now,
    changes,
    settings: undefined,
  });
}

const namesIn = (folder: string) => (existsSync(folder) ? readdirSync(folder) : []);

/** In the order in which the steps ended. */
export function readKept(runFolder: string, step?: string): KeptFile[] {
  const folder = keptFolder(runFolder);
  const ending = step === undefined ? ".json" : `-${fileNameOf(step)}.json`;
  return namesIn(folder)
    .filter((name) => name.endsWith(ending))
    .map((name): KeptFile => {
      const file = join(folder, name);
      return { ...JSON.parse(readFileSync(file, "utf8")), stem: file.slice(0, -".json".length) };
    })
    .filter((kept) => step === undefined || kept.step === step)
    .sort((a, b) => a.endLine - b.endLine);
}
