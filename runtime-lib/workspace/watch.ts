import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import type { Attempt } from "../engine/action.js";
import { shellQuote } from "../shell-quote.js";
import { type Change, inverse, isUnder } from "./changes.js";
import { fileNameOf } from "./files.js";
import { keepChanges, readKept } from "./kept.js";
import { type Pin, pin } from "./pin.js";
import { type Discarded, reset } from "./reset.js";
import { type Digests, isSetting, Settings } from "./settings.js";
import type { Look, Snapshot, Workspace } from "./workspace.js";

const NOTE = "workspace";
const FILES_NAMED = 8;

/** What has changed since the baseline, in the snapshots and among the ignored settings. */
type Sight = Look & { settings: Change[] };

/** What the journal knows of an attempt's workspace until the attempt has ended. */
interface Note {
  checkout: string;
  /** The journal's line at which the step first began. */
  line: number;
  /** The files without the step's work. */
  baseline: Snapshot;
  settings?: Digests;
  pin?: Pin;
  /** The attempt has failed, and its work is on the way out. */
  isUndoing?: boolean;
}

interface Terms {
  /** The step's folder, as a real path. */
  folder: string;
  /** A failed or interrupted attempt is undone under this folder. */
  resets?: string;
  /** An interrupted attempt left the workspace in a state to go on from. */
  isIntact?: boolean;
}

/** One attempt's view of its workspace. */
export class Watch {
  private latest: Sight | undefined;

  /** Takes up an attempt that was cut off, if its work is still here and is to stand. Otherwise starts afresh. */
  static async open(attempt: Attempt, workspace: Workspace, terms: Terms): Promise<Watch> {
    const recalled = attempt.recall<Note | null>(NOTE);
    const settings = new Settings(workspace.root, attempt.environment.secrets);
    if (recalled?.checkout === workspace.identity) {
      const watch = new Watch(attempt, workspace, settings, terms.folder, recalled, false);
      if (!recalled.pin || !terms.resets || (terms.isIntact && !recalled.isUndoing)) return watch;
      await watch.undo(recalled.pin);
    }
    const note = await begin(attempt, workspace, settings, terms);
    attempt.remember(NOTE, note);
    return new Watch(attempt, workspace, settings, terms.folder, note, true);
  }

  private constructor(
    private readonly attempt: Attempt,
    readonly workspace: Workspace,
    private readonly settings: Settings,
    private readonly folder: string,
    private note: Note,
    /** Nothing of an interrupted attempt is left to go on from. */
    readonly isFresh: boolean,
  ) {}

  get baseline(): Snapshot {
    return this.note.baseline;
  }

  /** A path from the workspace's root, as one from the step's folder. */
  fromFolder(path: string): string {
    return relative(this.folder, join(this.workspace.root, path));
  }

  /** Takes a snapshot, and gives what has changed since the baseline. */
  async look(): Promise<Sight> {
    const look = await this.workspace.look(this.baseline.tree);
    const before = this.note.settings;
    this.latest = { ...look, settings: before ? this.settings.changes(before, look.now.settings ?? []) : [] };
    return this.latest;
  }

  /** What `look` last gave. */
  async seen(): Promise<Sight> {
    return this.latest ?? this.look();
  }

  /** Files that were first changed after the last look, as by a check's command, are not the step's doing. */
  async disownLaterChanges(): Promise<void> {
    const [earlier, later] = [await this.seen(), await this.look()];
    const own = new Set([...earlier.changes, ...earlier.settings].map(({ path }) => path));
    const isOthers = ({ path }: Change) => !own.has(path);
    const [files, settings] = [later.changes.filter(isOthers), later.settings.filter(isOthers)];
    if (files.length + settings.length === 0) return;
    this.update({
      baseline: { ...this.baseline, tree: this.workspace.amend(this.baseline.tree, files) },
      settings: this.note.settings && amended(this.note.settings, settings),
    });
    this.latest = undefined;
  }

  /** Undoes what a call that died had changed, if the step resets. */
  async startOver(): Promise<void> {
    if (!this.note.pin) return;
    await this.undo(this.note.pin);
    this.update({ isUndoing: false });
  }

  async succeed(): Promise<void> {
    await this.keep(await this.seen(), false);
  }

  async fail(): Promise<void> {
    if (this.note.pin) await this.undo(this.note.pin);
    else await this.keep(await this.look(), true);
    this.attempt.remember(NOTE, null);
  }

  private update(change: Partial<Note>): void {
    this.note = { ...this.note, ...change };
    this.attempt.remember(NOTE, this.note);
  }

  private keep({ now, changes, settings }: Sight, isUnfinished: boolean): Promise<void> {
    const { path, run, environment } = this.attempt;
    const { line, checkout, baseline } = this.note;
    const root = relative(environment.cwd, this.workspace.root);
    const kept = { step: path, line, endLine: run.history.lines, isUnfinished, root, checkout };
    return keepChanges(this.workspace, run.folder, { ...kept, before: baseline, after: now, changes, settings });
  }

  private async undo(pinned: Pin): Promise<void> {
    const { attempt } = this;
    this.update({ isUndoing: true });
    const stem = join(attempt.run.folder, "discarded", `${attempt.run.history.lines}-${fileNameOf(attempt.path)}`);
    for (const discarded of await reset(this.workspace, pinned, stem)) {
      if (discarded.patch || discarded.refs.length > 0) attempt.notice(describeReset(discarded));
      for (const path of discarded.unrestored)
        attempt.notice(`changed ${path}, a repository of its own, which the reset could not put back.`);
    }
    for (const change of (await this.look()).settings.filter(({ path }) => isUnder(pinned.reach, path))) {
      if (this.isFresh) this.settings.undo(change, stem);
      else attempt.notice(`finds ${change.path} changed since it began. Git ignores that file, and it stays as it is.`);
    }
    this.latest = undefined;
    if (existsSync(stem)) attempt.notice(`was reset. What no patch can hold has moved to ${relative("", stem)}.`);
  }
}

async function begin(
  attempt: Attempt,
  workspace: Workspace,
  files: Settings,
  { folder, resets }: Terms,
): Promise<Note> {
  const { root, identity: checkout } = workspace;
  const snapshot = await workspace.snapshot();
  const extent = resets && { folder: relative(root, folder), reach: relative(root, resets) };
  const pinned = extent ? await pin(workspace, snapshot, extent) : undefined;
  // One that is not ignored yet may come to be.
  const pending = (await workspace.changes(snapshot.head, snapshot.tree)).map(({ path }) => path).filter(isSetting);
  const settings = files.read([...(snapshot.settings ?? []), ...pending]);
  const earlier = readKept(attempt.run.folder, attempt.path).at(-1);
  if (!earlier?.isUnfinished || earlier.root !== relative(attempt.environment.cwd, root))
    return { checkout, line: attempt.family.attempt ?? 0, baseline: snapshot, settings, pin: pinned };

  // What a failed attempt left is still the step's doing. What others have changed since is not.
  const states = await workspace.read(earlier.changes);
  const standing = earlier.changes.filter(({ path, after }) => states.get(path) === after);
  const position = snapshot.head === earlier.after.head ? earlier.before : snapshot;
  const baseline = { ...position, tree: workspace.amend(snapshot.tree, inverse(standing)) };
  const standingSettings = (earlier.settings ?? []).filter(({ path, after }) => settings[path] === after);
  return {
    checkout,
    line: earlier.line,
    baseline,
    settings: amended(settings, inverse(standingSettings)),
    pin: pinned,
  };
}

const amended = (digests: Digests, changes: Change[]): Digests => ({
  ...digests,
  ...Object.fromEntries(changes.map(({ path, after }) => [path, after])),
});

/** Nobody can tell a person's edit from the step's, so the notice names the files and the way back. */
function describeReset({ root, paths, patch, refs }: Discarded): string {
  const more = paths.length > FILES_NAMED ? ` and ${paths.length - FILES_NAMED} more` : "";
  const files = paths.slice(0, FILES_NAMED).map((path) => relative("", join(root, path)));
  const folder = relative("", root);
  const git = folder ? `git -C ${shellQuote(folder)}` : "git";
  return [
    "was reset.",
    patch && `That undid all edits since it began, whoever made them, to ${files.join(", ")}${more}.`,
    refs.length > 0 && `The commits are kept as ${refs.join(" and ")}${folder && ` in ${folder}`}.`,
    patch && `To get the edits back: ${git} apply ${shellQuote(relative(root, patch))}`,
  ]
    .filter(Boolean)
    .join(" ");
}
