import {
  copyFileSync,
  existsSync,
  mkdirSync,
  realpathSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import type { Variables } from "../environment.js";
import { OWNER_ONLY_FOLDER } from "../journal/disk.js";
import { randomWord } from "../journal/runs.js";
import { Git } from "./git.js";

/** Git's name for a tree with nothing in it is known to it without being stored, but differs by hash function. */
const emptyTree = (git: Git) => git.text(["hash-object", "-t", "tree", "--stdin"], { input: "" });

/** The files of a workspace at one moment: tracked or not, but not those that git ignores. */
export interface Snapshot {
  tree: string;
  head?: string;
  /** The full name of the branch that is checked out. */
  branch?: string;
}

export interface Change {
  /** From the workspace's root. */
  path: string;
  /** A mode and a hash; absent where there is no such file. */
  before?: string;
  after?: string;
}

/**
 * The folder that steps change, seen through git. Snapshots use an index and an object store in the run's folder,
 * so the user's own index and repository are only read. Outside a repository, the run keeps a private one.
 */
export class Workspace {
  /** Sees the snapshots as well as the user's objects. */
  readonly git: Git;

  static async at(folder: string, runFolder: string, env: Variables): Promise<Workspace> {
    const store = join(runFolder, "snapshots");
    mkdirSync(join(store, "objects"), { recursive: true, mode: OWNER_ONLY_FOLDER });
    const git = new Git(folder, env);
    const found = await git.ask(["rev-parse", "--show-toplevel", "--absolute-git-dir", "--git-path", "objects"]);
    const [root, gitFolder, objects] = found?.split("\n") ?? [];
    if (root && gitFolder && objects)
      return new Workspace(root, store, gitFolder, git.with({}, root), resolve(folder, objects));

    const own = join(store, "git");
    if (!existsSync(join(own, "info", "exclude"))) {
      await git.text(["init", "--quiet", "--bare", "--template=", own]);
      mkdirSync(join(own, "info"), { recursive: true });
      writeFileSync(join(own, "info", "exclude"), "node_modules/\n");
    }
    const real = realpathSync(folder);
    return new Workspace(real, store, own, git.with({ GIT_DIR: own, GIT_WORK_TREE: real }));
  }

  private constructor(
    readonly root: string,
    /** Where snapshots are kept. */
    readonly store: string,
    private readonly gitFolder: string,
    /** The repository as the user has it. */
    readonly repository: Git,
    private readonly objects?: string,
  ) {
    // The list of alternates is split at colons, unless an entry is quoted.
    const env = {
      GIT_OBJECT_DIRECTORY: join(store, "objects"),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: objects && JSON.stringify(objects),
    };
    this.git = repository.with(env);
  }

  get isRepository(): boolean {
    return this.objects !== undefined;
  }

  get indexFile(): string {
    return join(this.gitFolder, "index");
  }

  /** Differs between two checkouts, even at one path. */
  get identity(): string {
    const { ino, birthtimeMs } = statSync(this.isRepository ? this.gitFolder : this.root);
    return `${ino} ${birthtimeMs}`;
  }

  async snapshot(): Promise<Snapshot> {
    const [tree, position] = await Promise.all([
      this.withIndex(this.indexFile, (git) => this.writeTree(git)),
      this.position(),
    ]);
    return { tree, ...position };
  }

  async position(): Promise<Omit<Snapshot, "tree">> {
    const [head, branch] =
      (await this.repository.ask(["rev-parse", "HEAD", "--symbolic-full-name", "HEAD"]))?.split("\n") ?? [];
    if (head) return { head, branch: branch === "HEAD" ? undefined : branch };
    return { branch: await this.repository.ask(["symbolic-ref", "--quiet", "HEAD"]) };
  }

  /** `from` and `to` are trees or commits. Without one, there are no files. */
  async changes(from: string | undefined, to: string | undefined): Promise<Change[]> {
    if (from === to) return [];
    const fields = await this.git.fields([
      "diff-tree",
      "-r",
      "-z",
      "--no-renames",
      from ?? (await emptyTree(this.git)),
      to ?? (await emptyTree(this.git)),
    ]);
    const state = (mode = "", hash = "") => (/^0+$/.test(mode) ? undefined : `${mode} ${hash}`);
    return fields.flatMap((entry, index) => {
      if (index % 2 === 1) return [];
      const [oldMode, newMode, oldHash, newHash] = entry.slice(1).split(" ");
      return { path: fields[index + 1] ?? "", before: state(oldMode, oldHash), after: state(newMode, newHash) };
    });
  }

  /** What `git apply` takes. */
  patch(from: string, to: string): Promise<Buffer> {
    return this.git.bytes(["diff-tree", "-r", "-p", "--binary", "--full-index", "--no-renames", from, to]);
  }

  /** `base` with each of the paths as it is `after` its change. */
  treeWith(base: string | undefined, changes: Change[]): Promise<string> {
    return this.withIndex(undefined, async (git) => {
      if (base) await git.text(["read-tree", base]);
      // Deletions first, since a file may take the place of a folder. Mode 0 deletes.
      const ordered = changes.toSorted((a, b) => Number(a.after !== undefined) - Number(b.after !== undefined));
      const input = ordered
        .map(({ path, before = "", after }) => `${after ?? `0 ${before.split(" ")[1]}`}\t${path}\0`)
        .join("");
      await git.text(["update-index", "-z", "--index-info"], { input });
      return git.text(["write-tree"]);
    });
  }

  /** Lets `work` use a scratch index, which starts as a copy of `original`. */
  async withIndex<T>(original: string | undefined, work: (git: Git, file: string) => Promise<T>): Promise<T> {
    const file = join(this.store, `index-${randomWord()}`);
    if (original) copyIndex(original, file);
    try {
      return await work(this.git.with({ GIT_INDEX_FILE: file }), file);
    } finally {
      rmSync(file, { force: true });
    }
  }

  private async writeTree(git: Git): Promise<string> {
    // Exit 1: some path could not be added, such as a nested repository without a commit. The rest is there.
    const { code, stderr } = await git.run(["add", "--all", "--ignore-errors"]);
    if (code !== 0 && code !== 1) throw new Error(`Cannot take a snapshot of ${this.root}: ${stderr}`);
    return git.text(["write-tree"]);
  }
}

/** Git trusts an entry's cached times only if they are older than the index itself, so the copy keeps its age. */
export function copyIndex(from: string, to: string): void {
  const stats = statSync(from, { throwIfNoEntry: false });
  if (!stats) return;
  copyFileSync(from, to);
  utimesSync(to, stats.atime, stats.mtime);
}
