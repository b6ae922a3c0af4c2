import { existsSync, mkdirSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Variables } from "../environment.js";
import { hasSettled, stampOfStats } from "../file-stamps.js";
import { OWNER_ONLY_FOLDER } from "../journal/disk.js";
import { randomWord } from "../journal/runs.js";
import { type Change, compose, inverse, isNested, isRegularFile, MODES, type State, stateOf } from "./changes.js";
import { identityOf, inspect, isReadable, locate, replaceFile } from "./files.js";
import type { Git } from "./git.js";
import { ObjectStore } from "./objects.js";
import { type Repository, repositoryOf } from "./repository.js";
import { isSetting } from "./settings.js";
import { type Position, readStatus, type Suspect } from "./status.js";

export type { Change };

/** The files of a workspace at one moment: tracked or not, but not those that git ignores. */
export interface Snapshot extends Position {
  /** Names the files. `Workspace.changes` takes it as it takes a commit. */
  tree: string;
  /** The ignored files that hold settings. They are not in `tree`. */
  settings?: string[];
}

/** A snapshot, and how it differs from an earlier one. */
export interface Look {
  now: Snapshot;
  changes: Change[];
}

/** What a snapshot's name stands for. Its cost follows what is uncommitted, and not the size of the repository. */
interface Overlay {
  commit?: string;
  changes: Change[];
}

const OVERLAY = "files-";
/** A file that is deleted while git reads it fails the whole batch. */
const READ_TRIES = 3;

/** The folder that steps change, seen through git. Snapshots go to the run's folder: the repository is only read. */
export class Workspace {
  readonly root: string;
  /** The repository as the user has it. */
  readonly repository: Git;
  /** Sees the snapshots as well as the user's objects. */
  readonly git: Git;
  private readonly objects: ObjectStore;
  private readonly overlays = new Map<string, Overlay>();
  /** Of the files that are in the store already, by their stamps. */
  private readonly hashes = new Map<string, string | undefined>();

  static async at(folder: string, runFolder: string, env: Variables): Promise<Workspace> {
    const store = join(runFolder, "snapshots");
    mkdirSync(join(store, "objects"), { recursive: true, mode: OWNER_ONLY_FOLDER });
    return new Workspace(await repositoryOf(realpathSync(folder), store, env), store, env);
  }

  private constructor(
    private readonly found: Repository,
    /** Where snapshots are kept. */
    readonly store: string,
    private readonly env: Variables,
  ) {
    this.root = found.root;
    this.repository = found.git;
    this.objects = new ObjectStore(join(store, "objects"), found.algorithm);
    this.git = found.git.with({
      GIT_OBJECT_DIRECTORY: this.objects.folder,
      // The list of alternates is split at colons, unless an entry is quoted.
      GIT_ALTERNATE_OBJECT_DIRECTORIES: found.objects && JSON.stringify(found.objects),
    });
  }

  get isRepository(): boolean {
    return this.found.objects !== undefined;
  }

  get gitFolder(): string {
    return this.found.gitFolder;
  }

  /** Differs between two checkouts, even at one path. */
  get identity(): string {
    return identityOf(this.isRepository ? this.gitFolder : this.root);
  }

  /** `ignored` are files to take in though git passes over them. */
  async snapshot(ignored: string[] = []): Promise<Snapshot> {
    const { overlay, position, settings } = await this.scan(ignored);
    return { tree: this.name(overlay), ...position, settings };
  }

  /** The repository at `path`, if there is one. */
  async nested(path: string): Promise<Workspace | undefined> {
    const folder = join(this.root, path);
    if (!existsSync(join(folder, ".git"))) return undefined;
    const found = await repositoryOf(folder, this.store, this.env);
    return found.root === folder ? new Workspace(found, this.store, this.env) : undefined;
  }

  /** The files that the workspace around this one knows by `hash`. Absent if this repository never had them. */
  async snapshotOf(hash: string): Promise<Snapshot | undefined> {
    const type = await this.git.ask(["cat-file", "-t", hash]);
    if (type !== "blob") return type === "commit" ? { head: hash, tree: hash } : undefined;
    const overlay: Overlay = JSON.parse(await this.git.text(["cat-file", "blob", hash]));
    return { head: overlay.commit, tree: this.name(overlay) };
  }

  async look(since: string): Promise<Look> {
    const lookAt = async (ignored?: string[]) => {
      const now = await this.snapshot(ignored);
      return { now, changes: await this.changes(since, now.tree) };
    };
    const look = await lookAt();
    // A file that has come to be ignored only seems to be deleted.
    const hidden = look.changes.filter(
      ({ path, after }) => !after && inspect(this.root, path)?.isDirectory() === false,
    );
    return hidden.length > 0 ? lookAt(hidden.map(({ path }) => path)) : look;
  }

  /** `from` and `to` name snapshots or commits. Without one, there are no files. */
  async changes(from: string | undefined, to: string | undefined): Promise<Change[]> {
    const [start, end] = [this.overlay(from), this.overlay(to)];
    return compose(inverse(start.changes), await this.betweenCommits(start.commit, end.commit), end.changes);
  }

  /** The name of `tree` with `changes` made to it. No file is touched. */
  amend(tree: string, changes: Change[]): string {
    const overlay = this.overlay(tree);
    return changes.length > 0 ? this.name({ ...overlay, changes: compose(overlay.changes, changes) }) : tree;
  }

  /** What `git apply` takes. */
  async patch(changes: Change[]): Promise<Buffer> {
    const files = changes.filter((change) => !isNested(change));
    if (files.length === 0) return Buffer.alloc(0);
    const side = (key: "before" | "after") => this.objects.writeTree(files.map((file) => [file.path, file[key]]));
    const flags = ["-r", "-p", "--binary", "--full-index", "--no-renames"];
    return this.git.bytes(["diff-tree", ...flags, side("before"), side("after")]);
  }

  /** How the files are now. Their content goes into the store: as git would commit it, or, `raw`, as it is. */
  async read(files: Suspect[], { raw = false } = {}): Promise<Map<string, State>> {
    for (let tries = 1; ; tries++) {
      try {
        return await this.readOnce(files, raw);
      } catch (error) {
        if (tries === READ_TRIES) throw error;
      }
    }
  }

  private async readOnce(files: Suspect[], raw: boolean): Promise<Map<string, State>> {
    const states = new Map<string, State>();
    const unread: (Suspect & { key?: string })[] = [];
    const now = Date.now();
    for (const { path, mode: seen, committed } of files) {
      const [stats, file] = [inspect(this.root, path), locate(this.root, path)];
      if (stats?.isSymbolicLink())
        states.set(path, stateOf(MODES.link, this.objects.write("blob", readlinkSync(file, "buffer"))));
      else if (stats?.isDirectory()) states.set(path, await this.nestedState(path));
      else if (stats?.isFile() && !isReadable(file)) states.set(path, committed);
      else if (stats?.isFile()) {
        const mode = isRegularFile(seen) ? seen : stats.mode & 0o100 ? MODES.executable : MODES.file;
        // A scope check rests on this, so a file system that rounds its times is not trusted at all.
        const isTelling = !Number.isInteger(stats.ctimeMs) && hasSettled(stats, now);
        const key = isTelling ? `${raw} ${stats.dev} ${stats.mtimeMs} ${stampOfStats(stats)} ${path}` : undefined;
        const known = key && this.hashes.get(key);
        if (known) states.set(path, stateOf(mode, known));
        else unread.push({ path, mode, key });
      }
    }
    const hashes = await this.keepContent(unread, raw);
    for (const [index, { path, mode, key }] of unread.entries()) {
      states.set(path, stateOf(mode, hashes[index]));
      if (key) this.hashes.set(key, hashes[index]);
    }
    return states;
  }

  /** Puts regular files into the store, and gives their hashes. */
  private async keepContent(files: Suspect[], raw: boolean): Promise<string[]> {
    if (files.length === 0) return [];
    // Without the user's objects in sight, git stores each file here, where no `git gc` can take it away.
    const hashes = await this.repository.text(
      ["hash-object", "-w", "--stdin-paths", ...(raw ? ["--no-filters"] : [])],
      {
        env: { GIT_OBJECT_DIRECTORY: this.objects.folder },
        input: files.map(({ path }) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`).join(""),
      },
    );
    return hashes.split("\n");
  }

  private async scan(ignored: string[] = []): Promise<{ overlay: Overlay; position: Position; settings: string[] }> {
    const { suspects, passedOver, ...position } = await readStatus(this.repository);
    const files: Suspect[] = [...suspects, ...ignored.map((path) => ({ path }))];
    const states = await this.read(files);
    const changes = compose(files.map(({ path, committed }) => ({ path, before: committed, after: states.get(path) })));
    return { overlay: { commit: position.head, changes }, position, settings: passedOver.filter(isSetting) };
  }

  /** Its commit, or, if it has uncommitted work, a hash of that. */
  private async nestedState(path: string): Promise<State> {
    const nested = await this.nested(path);
    if (!nested) return undefined;
    const { overlay } = await nested.scan();
    const commit = overlay.changes.length === 0 ? overlay.commit : undefined;
    return stateOf(MODES.repository, commit ?? this.objects.write("blob", Buffer.from(JSON.stringify(overlay))));
  }

  private async betweenCommits(from: string | undefined, to: string | undefined): Promise<Change[]> {
    if (from === to) return [];
    const trees = [from, to].map((commit) => commit ?? this.objects.writeTree([]));
    const fields = await this.git.fields([
      "diff-tree",
      "-r",
      "-z",
      "--no-renames",
      "--ignore-submodules=none",
      ...trees,
    ]);
    return fields.flatMap((entry, index) => {
      if (index % 2 === 1) return [];
      const [oldMode, newMode, oldHash, newHash] = entry.slice(1).split(" ");
      return { path: fields[index + 1] ?? "", before: stateOf(oldMode, oldHash), after: stateOf(newMode, newHash) };
    });
  }

  private name(overlay: Overlay): string {
    if (overlay.commit && overlay.changes.length === 0) return overlay.commit;
    const name = OVERLAY + randomWord() + randomWord();
    replaceFile(join(this.store, name), JSON.stringify(overlay));
    this.overlays.set(name, overlay);
    return name;
  }

  private overlay(name: string | undefined): Overlay {
    if (!name?.startsWith(OVERLAY)) return { commit: name, changes: [] };
    return this.overlays.get(name) ?? JSON.parse(readFileSync(join(this.store, name), "utf8"));
  }
}
