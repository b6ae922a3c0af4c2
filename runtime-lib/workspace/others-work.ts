// What a reset in a subfolder has to spare: steps in other folders, and people, share its branch and its index.
import { join } from "node:path";
import { randomWord } from "../journal/runs.js";
import { type Change, isUnder, type State } from "./changes.js";
import { nulList } from "./git.js";
import type { Pin } from "./pin.js";
import type { Snapshot, Workspace } from "./workspace.js";

/** The commit that HEAD goes back to: the last that was made on this branch for other folders, or the pinned one. */
export async function headToKeep(workspace: Workspace, pinned: Pin, now: Snapshot): Promise<string | undefined> {
  const { head, reach } = pinned;
  if (reach === "" || !now.head || now.head === head || now.branch !== pinned.branch) return head;
  const git = workspace.repository;
  if (head && (await git.ask(["merge-base", "--is-ancestor", head, now.head])) === undefined) return head;

  const list = async (...paths: string[]) =>
    (await git.text(["rev-list", "--first-parent", `${head ? `${head}..` : ""}${now.head}`, "--", ...paths])).split(
      "\n",
    );
  const own = new Set(await list(reach));
  const last = (await list()).find((commit) => !own.has(commit));
  if (!last) return head;
  const buried = (await workspace.changes(last, head)).filter(({ path }) => isUnder(reach, path));
  return buried.length > 0 ? commitOnto(workspace, last, buried, `Undo a failed attempt in ${reach}`) : last;
}

/** Taking commits out from under those of others would change their IDs, so a further commit undoes them. */
async function commitOnto(workspace: Workspace, parent: string, changes: Change[], message: string): Promise<string> {
  const git = workspace.repository.with({ GIT_INDEX_FILE: join(workspace.store, `index-${randomWord()}`) });
  await git.text(["read-tree", parent]);
  const input = changes.map(({ path, after }) => entryOf(path, after, parent)).join("");
  await git.text(["update-index", "-z", "--index-info"], { input });
  // Whoever committed may have had an identity that this process lacks.
  const [name, email] = (await git.text(["log", "-1", "--no-show-signature", "--format=%cn%n%ce", parent])).split("\n");
  const identity = ["-c", `user.name=${name}`, "-c", `user.email=${email}`];
  return git.text([...identity, "commit-tree", "-p", parent, "-m", message, await git.text(["write-tree"])]);
}

/** Copies to the index `file` what is staged now for the files outside the reach that have changed since the pin. */
export async function keepStaged(
  workspace: Workspace,
  pinned: Pin,
  now: Snapshot,
  head: string | undefined,
  file: string,
) {
  if (pinned.reach === "") return;
  const changes = [
    ...(await workspace.changes(pinned.tree, now.tree)),
    ...(await workspace.changes(pinned.head, head)),
  ];
  const paths = new Set(changes.map(({ path }) => path).filter((path) => !isUnder(pinned.reach, path)));
  if (paths.size === 0) return;
  const git = workspace.repository;
  const entries = await git.fields(["ls-files", "--stage", "-z"]);
  const anyHash = entries[0]?.split(" ")[1] ?? now.head ?? pinned.head;
  if (!anyHash) return;
  const staged = entries.filter((entry) => paths.has(entry.slice(entry.indexOf("\t") + 1)));
  const input = [...paths].map((path) => entryOf(path, undefined, anyHash)).join("") + nulList(staged);
  await git.text(["update-index", "-z", "--index-info"], { env: { GIT_INDEX_FILE: file }, input });
}

/** For `update-index --index-info`. Mode 0 removes the path, and wants a hash all the same. */
const entryOf = (path: string, state: State, anyHash: string) => `${state ?? `0 ${anyHash}`}\t${path}\0`;
