// Keeps what agent steps changed in the run's folder, and puts it back when a run is resumed in a checkout that lacks it.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import type { Facility } from "../engine/facility.js";
import type { Session } from "../engine/session.js";
import { Refusal } from "../errors.js";
import { replaceFile } from "./files.js";
import { type Change, type Snapshot, Workspace } from "./workspace.js";

/** `changes/<line>.json`, beside a `.patch` and, if the step made commits, a `.bundle` and a `.rest.patch`. */
interface Kept {
  step: string;
  /** The workspace's root, from the folder that the run works in. */
  root: string;
  checkout: string;
  before: Snapshot;
  after: Snapshot;
  changes: Change[];
}

type KeptFile = Kept & { stem: string; line: number };

const folderIn = (runFolder: string) => join(runFolder, "changes");

/** `line` is the journal line at which the step began, and orders its changes among the others. */
export async function keepChanges(
  workspace: Workspace,
  runFolder: string,
  line: number,
  kept: Omit<Kept, "checkout" | "root">,
  cwd: string,
): Promise<void> {
  const { before, after, changes } = kept;
  const stem = join(folderIn(runFolder), String(line));
  if (changes.length === 0 && before.head === after.head && before.branch === after.branch)
    return rmSync(`${stem}.json`, { force: true });
  replaceFile(`${stem}.patch`, await workspace.patch(before.tree, after.tree), { durable: true });
  if (after.head && after.head !== before.head) {
    const bundle = await workspace.repository.run([
      "bundle",
      "create",
      "--quiet",
      "-",
      "HEAD",
      ...(before.head ? [`^${before.head}`] : []),
    ]);
    // A step that went back in history has no commits to carry.
    if (bundle.code === 0) replaceFile(`${stem}.bundle`, bundle.stdout, { durable: true });
    replaceFile(
      `${stem}.rest.patch`,
      await workspace.patch(after.head, await workspace.treeWith(after.head, changes)),
      { durable: true },
    );
  }
  const record: Kept = { ...kept, root: relative(cwd, workspace.root), checkout: workspace.identity };
  replaceFile(`${stem}.json`, JSON.stringify(record), { durable: true });
}

export function carryChanges(): Facility<unknown> {
  return {
    async open(session) {
      for (const [workspace, kept] of await keptByWorkspace(session)) await restore(session, workspace, kept);
    },
    async close(session, status) {
      const { folder } = session.journal;
      if (status === "success") return rmSync(join(folder, "snapshots"), { recursive: true, force: true });
      // Later steps may have changed the same files, on purpose. A resume has to tell that from a loss.
      for (const [workspace, kept] of await keptByWorkspace(session)) {
        const left = await statesOf(workspace, kept);
        replaceFile(`${kept.at(-1)?.stem}.left`, JSON.stringify([...left]));
      }
    },
  };
}

/** In the order in which the steps began. */
export function readKept(runFolder: string): KeptFile[] {
  const folder = folderIn(runFolder);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^\d+\.json$/.test(name)) : [];
  return names
    .map(
      (name): KeptFile => ({
        ...JSON.parse(readFileSync(join(folder, name), "utf8")),
        line: Number.parseInt(name, 10),
        stem: join(folder, name.replace(".json", "")),
      }),
    )
    .sort((a, b) => a.line - b.line);
}

async function keptByWorkspace({ journal, environment }: Session): Promise<[Workspace, KeptFile[]][]> {
  const all = readKept(journal.folder);
  const roots = [...new Set(all.map(({ root }) => root))];
  const open = (root: string) => {
    const path = join(environment.cwd, root);
    if (!existsSync(path)) throw new Refusal(`Agents of this run changed files in ${path}, which is gone.`);
    return Workspace.at(path, journal.folder, environment.inherited);
  };
  return Promise.all(
    roots.map(
      async (root): Promise<[Workspace, KeptFile[]]> => [await open(root), all.filter((kept) => kept.root === root)],
    ),
  );
}

/** How the files that any of the steps changed are now. */
async function statesOf(workspace: Workspace, kept: Kept[]): Promise<Map<string, string>> {
  const paths = new Set(kept.flatMap(({ changes }) => changes.map(({ path }) => path)));
  const files = await workspace.changes(undefined, (await workspace.snapshot()).tree);
  return new Map(files.flatMap(({ path, after }) => (after && paths.has(path) ? [[path, after] as const] : [])));
}

/** How many of the steps, counted from the first, the files agree with. Nothing, if they agree with no number. */
function stepsPresent(kept: Kept[], states: Map<string, string>): number | undefined {
  const expected = new Map(kept.flatMap(({ changes }) => changes.map(({ path, after }) => [path, after] as const)));
  for (let count = kept.length; count >= 0; count--) {
    if ([...expected].every(([path, state]) => states.get(path) === state)) return count;
    for (const { path, before } of kept[count - 1]?.changes ?? []) expected.set(path, before);
  }
  return undefined;
}

async function restore(session: Session, workspace: Workspace, kept: KeptFile[]): Promise<void> {
  const last = kept.at(-1);
  if (!last) return;
  const states = await statesOf(workspace, kept);
  const left = existsSync(`${last.stem}.left`) ? readFileSync(`${last.stem}.left`, "utf8") : undefined;
  const present = stepsPresent(kept, states);
  const isAsLeft = left === JSON.stringify([...states]);
  const isSameCheckout = last.checkout === workspace.identity;
  if (isSameCheckout) {
    // Here, edits are the user's or a later step's. Only files that are exactly as before the steps have been wiped.
    const mayBeUndone =
      left === undefined &&
      [...session.journal.history.steps.values()].some(
        ({ start }) => start.line > last.line && /^(shell|tool|agent)$/.test(start.kind),
      );
    if (isAsLeft || present === undefined || mayBeUndone) return;
  }

  for (const [index, step] of kept.entries()) {
    const isMissing = !isAsLeft && index >= (present ?? 0);
    if (!(await restoreCommits(workspace, step, isMissing)) && isMissing)
      await apply(workspace, step, `${step.stem}.patch`);
    if (isMissing)
      session.progress.notice(
        `The changes of ${step.step} were missing from this checkout, and have been applied again.`,
      );
  }
  const { stem, line: _line, ...record } = last;
  replaceFile(`${stem}.json`, JSON.stringify({ ...record, checkout: workspace.identity }), { durable: true });
  rmSync(`${stem}.left`, { force: true });
}

/** Gives whether the step's changes are there now. */
async function restoreCommits(workspace: Workspace, step: KeptFile, isMissing: boolean): Promise<boolean> {
  const { repository: git } = workspace;
  const { before, after, stem } = step;
  if (!after.head || (after.head === before.head && after.branch === before.branch)) return false;
  const { head } = await workspace.position();
  const hasCommits = (await git.ask(["merge-base", "--is-ancestor", after.head, "HEAD"])) !== undefined;
  if (hasCommits && head !== before.head) {
    if (isMissing && existsSync(`${stem}.rest.patch`)) await apply(workspace, step, `${stem}.rest.patch`);
    return after.head !== before.head;
  }
  if (head !== before.head)
    throw cannotRestore(
      step,
      `it made commits on top of ${before.head?.slice(0, 12)}, and this checkout is at ${head?.slice(0, 12)}`,
    );
  if (existsSync(`${stem}.bundle`))
    await git.text(["fetch", "--quiet", "--no-write-fetch-head", `${stem}.bundle`, "HEAD"]);
  const tip = after.branch && (await git.ask(["rev-parse", "--verify", "--quiet", after.branch]));
  if (tip && (await git.ask(["merge-base", "--is-ancestor", tip, after.head])) === undefined)
    throw cannotRestore(step, `${after.branch} has other commits here`);
  // The files come from the patch, which fits whatever earlier steps left uncommitted.
  if (isMissing) await apply(workspace, step, `${stem}.patch`);
  await git.text(
    after.branch ? ["update-ref", after.branch, after.head] : ["update-ref", "--no-deref", "HEAD", after.head],
  );
  if (after.branch) await git.text(["symbolic-ref", "HEAD", after.branch]);
  await git.text(["reset", "--quiet"]);
  return true;
}

async function apply({ repository: git }: Workspace, step: KeptFile, patch: string): Promise<void> {
  if (readFileSync(patch).length === 0) return;
  const { code, stderr } = await git.run(["apply", "--whitespace=nowarn", patch]);
  if (code !== 0 && (await git.ask(["apply", "--reverse", "--check", patch])) === undefined)
    throw cannotRestore(step, stderr.replaceAll("error: ", ""));
}

function cannotRestore({ step, stem }: KeptFile, why: string): Refusal {
  return new Refusal(
    `This checkout lacks what the step ${step} changed, and that cannot be applied again: ${why}\n` +
      `The changes are in ${stem}.patch. Resume in a checkout of the commit that the run began at, or start a new run.`,
  );
}
