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

/** The repository that sees the files in `folder`. Where none does, one is made in `store`. */
export async function repositoryOf(folder: string, store: string, env: Variables): Promise<Repository> {
  const git = new Git(folder, env);
  const [root, gitFolder, algorithm, objects] = (await git.ask(["rev-parse", ...QUESTIONS]))?.split("\n") ?? [];
  if (root && gitFolder && algorithm && objects && (root === folder || !(await isIgnored(git))))
    return { root, git: git.with({}, root), gitFolder, algorithm, objects: resolve(folder, objects) };

  const own = join(store, "git");
  if (!existsSync(join(own, "info", "exclude"))) {
    await git.text(["init", "--quiet", "--bare", "--template=", "--object-format=sha1", own]);
    mkdirSync(join(own, "info"), { recursive: true });
    writeFileSync(join(own, "info", "exclude"), "node_modules/\n");
  }
  return { root: folder, git: git.with({ GIT_DIR: own, GIT_WORK_TREE: folder }), gitFolder: own, algorithm: "sha1" };
}

/** `check-ignore` refuses to run where pathspecs are literal, which they are not `withHooks`. */
async function isIgnored(git: Git): Promise<boolean> {
  return (await git.ask(["check-ignore", "--quiet", git.cwd], { withHooks: true })) !== undefined;
}
