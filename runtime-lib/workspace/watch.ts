import { join, relative } from "node:path";
import type { Attempt } from "../engine/action.js";
import { inverse } from "./changes.js";
import { fileNameOf } from "./files.js";
import { keepChanges, readKept } from "./kept.js";
import { type Pin, pin } from "./pin.js";
import { reset } from "./reset.js";
import type { Look, Snapshot, Workspace } from "./workspace.js";

const NOTE = "workspace";

/** What the journal knows of an attempt's workspace until the attempt has ended. */
interface Note {
  checkout: string;
  /** The journal's line at which the step first began. */
  line: number;
  /** The files without the step's work. */
  baseline: Snapshot;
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
  private latest: Look | undefined;

  /** Takes up an attempt that was cut off, if its work is still here and is to stand. Otherwise starts afresh. */
  static async open(attempt: Attempt, workspace: Workspace, terms: Terms): Promise<Watch> {
    const recalled = attempt.recall<Note | null>(NOTE);
    if (recalled?.checkout === workspace.identity) {
      const watch = new Watch(attempt, workspace, terms.folder, recalled, false);
      if (!recalled.pin || !terms.resets || (terms.isIntact && !recalled.isUndoing)) return watch;
      await watch.undo(recalled.pin);
    }
    const note = await begin(attempt, workspace, terms);
    attempt.remember(NOTE, note);
    return new Watch(attempt, workspace, terms.folder, note, true);
  }

  private constructor(
    private readonly attempt: Attempt,
    readonly workspace: Workspace,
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
  async look(): Promise<Look> {
    this.latest = await this.workspace.look(this.baseline.tree);
    return this.latest;
  }

  /** What `look` last gave. */
  async seen(): Promise<Look> {
    return this.latest ?? this.look();
  }

  /** Files that were first changed after the last look, as by a check's command, are not the step's doing. */
  async disownLaterChanges(): Promise<void> {
    const own = new Set((await this.seen()).changes.map(({ path }) => path));
    const others = (await this.look()).changes.filter(({ path }) => !own.has(path));
    if (others.length === 0) return;
    this.update({ baseline: { ...this.baseline, tree: this.workspace.amend(this.baseline.tree, others) } });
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

  private keep({ now, changes }: Look, isUnfinished: boolean): Promise<void> {
    const { path, run, environment } = this.attempt;
    const { line, checkout, baseline } = this.note;
    const root = relative(environment.cwd, this.workspace.root);
    const kept = { step: path, line, endLine: run.history.lines, isUnfinished, root, checkout };
    return keepChanges(this.workspace, run.folder, { ...kept, before: baseline, after: now, changes });
  }

  private async undo(pinned: Pin): Promise<void> {
    const { attempt } = this;
    this.update({ isUndoing: true });
    const file = join(
      attempt.run.folder,
      "discarded",
      `${attempt.run.history.lines}-${fileNameOf(attempt.path)}.patch`,
    );
    const { patch, refs, nested } = await reset(this.workspace, pinned, file);
    const copies = [...(patch ? [relative("", patch)] : []), ...refs];
    if (copies.length > 0) attempt.notice(`was reset. What it had changed is in ${copies.join(" and ")}.`);
    for (const path of nested)
      attempt.notice(`changed ${path}, a repository of its own, which a reset leaves as it is.`);
  }
}

async function begin(attempt: Attempt, workspace: Workspace, { folder, resets }: Terms): Promise<Note> {
  const { root, identity: checkout } = workspace;
  const snapshot = await workspace.snapshot();
  const extent = resets && { folder: relative(root, folder), reach: relative(root, resets) };
  const pinned = extent ? await pin(workspace, snapshot, extent) : undefined;
  const earlier = readKept(attempt.run.folder, attempt.path).at(-1);
  if (!earlier?.isUnfinished || earlier.root !== relative(attempt.environment.cwd, root))
    return { checkout, line: attempt.family.attempt ?? 0, baseline: snapshot, pin: pinned };

  // What a failed attempt left is still the step's doing. What others have changed since is not.
  const states = await workspace.read(earlier.changes);
  const standing = earlier.changes.filter(({ path, after }) => states.get(path) === after);
  const position = snapshot.head === earlier.after.head ? earlier.before : snapshot;
  const baseline = { ...position, tree: workspace.amend(snapshot.tree, inverse(standing)) };
  return { checkout, line: earlier.line, baseline, pin: pinned };
}
