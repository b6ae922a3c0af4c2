import {
  constants,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Facility } from "../engine/facility.js";
import type { Session } from "../engine/session.js";
import { messageOf, Refusal } from "../errors.js";
import { Git } from "../workspace/git.js";

const FALLBACK_IDENTITY = {
  GIT_AUTHOR_NAME: "wfc",
  GIT_AUTHOR_EMAIL: "wfc@localhost",
  GIT_COMMITTER_NAME: "wfc",
  GIT_COMMITTER_EMAIL: "wfc@localhost",
};

const homeOf = (session: Session) => session.artifacts ?? session.journal.folder;
const pathOf = (session: Session) => join(homeOf(session), "worktree");
/** Its time tells the ignored files that were copied in, which keep their own times, from those that the run wrote. */
const readyMark = (session: Session) => join(session.journal.folder, "worktree-ready");

/** Runs all steps in a git worktree of the run's own. `rescueBranch` names the branch that keeps its work. */
export function worktree(rescueBranch: (runId: string) => string): Facility {
  return {
    async open(session) {
      const { environment } = session;
      const git = new Git(environment.cwd, environment.inherited);
      const [root, prefix] = (await git.ask(["rev-parse", "--show-toplevel", "--show-prefix"]))?.split("\n") ?? [];
      if (root === undefined)
        throw new Refusal("This workflow runs in a git worktree, but this folder is in no git repository.");
      const path = pathOf(session);
      if (!existsSync(readyMark(session))) {
        await create(session, git.with({}, root)).catch((error: unknown) => {
          throw new Refusal(`Cannot make the run's worktree: ${messageOf(error)}`);
        });
      } else if (
        !existsSync(join(path, ".git")) ||
        (await git.with({}, path).ask(["rev-parse", "HEAD"])) === undefined
      ) {
        throw new Refusal(
          `The run's worktree, ${path}, is gone or no longer part of this repository. Start a new run.`,
        );
      }
      environment.cwd = join(path, prefix ?? "");
      mkdirSync(environment.cwd, { recursive: true });
    },

    async close(session, status) {
      if (status !== "success")
        return session.progress.notice(`The worktree is kept in ${relative("", pathOf(session))}.`);
      const git = new Git(pathOf(session), session.environment.inherited);
      const branch = await rescue(git, rescueBranch(session.id.replace(/[^\p{L}\p{N}_+=-]/gu, "-")), session.id);
      if (branch) session.progress.notice(`The run's work is on the branch ${branch}.`);
      await saveIgnored(session, git);
      // Without --force, git refuses if anything would still be lost.
      await git.with({}, process.cwd()).text(["worktree", "remove", pathOf(session)]);
    },
  };
}

async function create(session: Session, git: Git): Promise<void> {
  const path = pathOf(session);
  const begun = join(session.journal.folder, "worktree-begun");
  if (!existsSync(begun) && existsSync(path)) throw new Error(`${path} exists, and is another run's.`);
  writeFileSync(begun, "");
  // No step has run in a worktree that was left half made.
  if (existsSync(path)) await git.text(["worktree", "remove", "--force", "--force", path]);
  await git.text(["worktree", "add", "--quiet", "--detach", path, await startingPoint(git)]);

  const entries = await git.fields(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
  const runFolders = [session.journal.folder, homeOf(session)].map((folder) =>
    dirname(folder) === git.cwd ? folder : dirname(folder),
  );
  for (const entry of entries) copyIgnored(join(git.cwd, entry, "."), join(path, entry, "."), runFolders);
  writeFileSync(readyMark(session), "");
}

/** Copies `from`, but not the folders that hold runs, in one of which `to` lies. */
function copyIgnored(from: string, to: string, runFolders: string[]): void {
  const isUnder = (path: string, folder: string) => `${path}/`.startsWith(`${folder}/`);
  if (runFolders.some((folder) => isUnder(from, folder))) return;
  if (runFolders.some((folder) => isUnder(folder, from))) {
    for (const name of readdirSync(from)) copyIgnored(join(from, name), join(to, name), runFolders);
    return;
  }
  const isCopyable = (source: string) => !lstatSync(source).isSocket() && !lstatSync(source).isFIFO();
  cpSync(from, to, {
    recursive: true,
    force: false,
    verbatimSymlinks: true,
    preserveTimestamps: true,
    mode: constants.COPYFILE_FICLONE,
    filter: isCopyable,
  });
}

/** The tip of origin's default branch, or, with no origin, HEAD. */
async function startingPoint(git: Git): Promise<string> {
  if ((await git.ask(["remote", "get-url", "origin"])) === undefined) return "HEAD";
  const branch =
    /^ref: refs\/heads\/(\S+)/.exec(await git.text(["ls-remote", "--symref", "origin", "HEAD"]))?.[1] ?? "main";
  const tracking = `refs/remotes/origin/${branch}`;
  await git.text(["fetch", "--quiet", "origin", `+refs/heads/${branch}:${tracking}`]);
  return tracking;
}

/** Commits what is uncommitted, and gives the branch that was made, if the work is on none yet. */
async function rescue(git: Git, name: string, runId: string): Promise<string | undefined> {
  const isDirty = (await git.text(["status", "--porcelain", "--untracked-files=normal"])) !== "";
  if (!isDirty && (await git.ask(["symbolic-ref", "--quiet", "HEAD"])) !== undefined) return undefined;
  let branch = name;
  for (
    let count = 2;
    (await git.ask(["rev-parse", "--verify", "--quiet", `refs/heads/${branch}`])) !== undefined;
    count++
  )
    branch = `${name}-${count}`;
  await git.text(["switch", "--quiet", "--no-track", "--create", branch]);
  if (!isDirty) return branch;
  const env = (await git.ask(["var", "GIT_COMMITTER_IDENT"])) === undefined ? FALLBACK_IDENTITY : {};
  await git.text(["add", "--all"]);
  await git.text(["commit", "--quiet", "--no-gpg-sign", "--message", `Keep what the run ${runId} left uncommitted`], {
    env,
  });
  return branch;
}

/** Git would delete ignored files with the worktree. Those that the run wrote move out first, packages aside. */
async function saveIgnored(session: Session, git: Git): Promise<void> {
  const readyAt = statSync(readyMark(session)).mtimeMs;
  const files = await git.fields(["ls-files", "-z", "--others", "--ignored", "--exclude-standard"]);
  const written = files.filter(
    (file) => !/(^|\/)node_modules\//.test(file) && lstatSync(join(git.cwd, file)).mtimeMs >= readyAt,
  );
  const saved = join(homeOf(session), "worktree-ignored");
  for (const file of written) {
    mkdirSync(dirname(join(saved, file)), { recursive: true });
    renameSync(join(git.cwd, file), join(saved, file));
  }
  if (written.length > 0)
    session.progress.notice(`Files that the run wrote and git ignores are in ${relative("", saved)}.`);
}
