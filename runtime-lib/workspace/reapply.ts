// Applies kept changes to a checkout, file by file: steps that ran side by side have each seen some of the other's.
import { existsSync, readFileSync } from "node:fs";
import { Refusal } from "../errors.js";
import { isNested, type State } from "./changes.js";
import { nulList } from "./git.js";
import { hasMoved, type KeptFile } from "./kept.js";
import { moveHead } from "./pin.js";
import type { Workspace } from "./workspace.js";

/** How a checkout has the paths that steps changed. */
export interface Files {
  head?: string;
  states: Map<string, State>;
}

/** For each step, the paths whose change has yet to be made. */
export function missingPaths(kept: KeptFile[], states: Files["states"]): string[][] {
  const firstMissing = new Map<string, number>();
  for (const [index, { changes }] of kept.entries()) {
    for (const { path, before, after } of changes) {
      if (states.get(path) === after) firstMissing.set(path, index + 1);
      else if (states.get(path) === before) firstMissing.set(path, index);
    }
  }
  return kept.map(({ changes }, index) =>
    changes.map(({ path }) => path).filter((path) => index >= (firstMissing.get(path) ?? 0)),
  );
}

/** Gives the steps whose work it brought back, or refuses the run. */
export async function reapply(
  workspace: Workspace,
  kept: KeptFile[],
  missing: string[][],
  hasAllCommits: boolean,
): Promise<string[]> {
  const lastCommitted = hasAllCommits ? kept.length : await lastInHistory(workspace, kept);
  const restored: string[] = [];
  for (const [index, step] of kept.entries()) {
    const paths = missing[index] ?? [];
    const hasCommits = step.after.head !== undefined && hasMoved(step);
    const lacksCommits = hasCommits && index > lastCommitted;
    if (lacksCommits) await fetchCommits(workspace, step);
    const isApplied = await apply(workspace, step, hasCommits && !lacksCommits ? "rest.patch" : "patch", paths);
    if (lacksCommits) await adoptCommits(workspace, step);
    if (isApplied || lacksCommits) restored.push(step.step);
  }
  return restored;
}

/** The index of the last step whose commits HEAD holds. A shallow clone knows nothing of those before. */
async function lastInHistory({ repository: git }: Workspace, kept: KeptFile[]): Promise<number> {
  const head = await git.ask(["rev-parse", "--verify", "--quiet", "HEAD"]);
  for (const [index, step] of [...kept.entries()].reverse()) {
    const { before, after } = step;
    if (!after.head || !hasMoved(step) || head === before.head) continue;
    if ((await git.ask(["merge-base", "--is-ancestor", after.head, "HEAD"])) !== undefined) return index;
  }
  return -1;
}

async function fetchCommits({ repository: git }: Workspace, step: KeptFile): Promise<void> {
  const { before, after, stem } = step;
  const commitOf = (name: string) => git.ask(["rev-parse", "--verify", "--quiet", `${name}^{commit}`]);
  const head = await commitOf("HEAD");
  if (head !== before.head)
    throw cannotRestore(
      step,
      `it made commits on top of ${short(before.head)}, and this checkout is at ${short(head)}.`,
    );
  if (existsSync(`${stem}.bundle`)) await git.run(["bundle", "unbundle", `${stem}.bundle`]);
  if (!after.head || !(await commitOf(after.head))) throw cannotRestore(step, `${short(after.head)} is not here.`);
  const tip = after.branch && (await commitOf(after.branch));
  if (tip && tip !== before.head && (await git.ask(["merge-base", "--is-ancestor", tip, after.head])) === undefined)
    throw cannotRestore(step, `${after.branch} has other commits here.`);
}

/** The files have come from the patch. Whatever else is staged stays so. */
async function adoptCommits(workspace: Workspace, { before, after }: KeptFile): Promise<void> {
  const paths = (await workspace.changes(before.head, after.head)).map(({ path }) => path);
  await moveHead(workspace, after);
  if (paths.length === 0) return;
  const args = ["reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"];
  await workspace.repository.text(args, { input: nulList(paths) });
}

/** Gives whether any file changed. */
async function apply(workspace: Workspace, step: KeptFile, extension: string, paths: string[]): Promise<boolean> {
  const wanted = new Set(paths);
  const nested = step.changes.find((change) => wanted.has(change.path) && isNested(change));
  if (nested)
    throw cannotRestore(step, `${nested.path} is a repository of its own, which is missing here or holds other work.`);
  const input = readFileSync(`${step.stem}.${extension}`);
  if (wanted.size === 0 || input.length === 0) return false;

  const present = step.changes.filter(({ path }) => !wanted.has(path));
  const args = ["apply", "--whitespace=nowarn", ...present.map(({ path }) => `--exclude=${asGlob(path)}`)];
  const { code, stderr } = await workspace.repository.run(args, { input });
  if (code === 0) return true;
  // The change may be there, in a file that has been edited further.
  if ((await workspace.repository.ask([...args, "--reverse", "--check"], { input })) !== undefined) return false;
  throw cannotRestore(step, stderr.replaceAll("error: ", ""));
}

const asGlob = (path: string) => path.replace(/[\\*?[]/g, "\\$&");
const short = (commit = "no commit") => commit.slice(0, 12);

function cannotRestore({ step, stem }: KeptFile, why: string): Refusal {
  return new Refusal(
    `This checkout lacks what the step ${step} changed, and that cannot be applied again: ${why}\n` +
      `The changes are in ${stem}.patch. Resume in a checkout of the commit that the run began at, or start a new run.`,
  );
}
