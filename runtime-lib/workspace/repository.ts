import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Variables } from "../environment.js";
import { Git } from "./git.js";

export interface Repository {
  root: string;
  git: Git;
  gitFolder: string;
  algorithm: string;
  /** Absent in a repository that wfc made for a folder which has none. */
  objects?: string;
}

const QUESTIONS = ["--show-toplevel", "--absolute-git-dir", "--show-object-format", "--git-path", "objects"];

/** Those under way, by path. Two `git init` in one folder trip over each other. */
const creations = new Map<string, Promise<void>>();

/** The repository that sees the files in `folder`. Where none does, one is made in `store`. */
export async function repositoryOf(folder: string, store: string, env: Variables): Promise<Repository> {
  const git = new Git(folder, env);
  const [root, gitFolder, algorithm, objects] = (await git.ask(["rev-parse", ...QUESTIONS]))?.split("\n") ?? [];
  if (root && gitFolder && algorithm && objects && (root === folder || !(await isIgnored(git))))
    return { root, git: git.with({}, root), gitFolder, algorithm, objects: resolve(folder, objects) };

  const own = join(store, "git");
  const creation = creations.get(own) ?? create(own, git).finally(() => creations.delete(own));
  creations.set(own, creation);
  await creation;
  return { root: folder, git: git.with({ GIT_DIR: own, GIT_WORK_TREE: folder }), gitFolder: own, algorithm: "sha1" };
}

async function create(gitFolder: string, git: Git): Promise<void> {
  const exclude = join(gitFolder, "info", "exclude");
  if (existsSync(exclude)) return;
  await git.text(["init", "--quiet", "--bare", "--template=", "--object-format=sha1", gitFolder]);
  mkdirSync(join(gitFolder, "info"), { recursive: true });
  writeFileSync(exclude, "node_modules/\n");
}

/** `check-ignore` refuses to run where pathspecs are literal, which they are not `withHooks`. */
async function isIgnored(git: Git): Promise<boolean> {
  return (await git.ask(["check-ignore", "--quiet", git.cwd], { withHooks: true })) !== undefined;
}
