/** Git's mode and hash of a file, as in `100644 e69de2…`. Absent where there is no such file. */
export type State = string | undefined;

export interface Change {
  /** From the workspace's root. */
  path: string;
  before?: State;
  after?: State;
}

export const MODES = { file: "100644", executable: "100755", link: "120000", repository: "160000" };

export const stateOf = (mode = "", hash = ""): State => (/^0+$/.test(mode) ? undefined : `${mode} ${hash}`);

export const isRegularFile = (state: State): boolean => state?.startsWith("100") ?? false;

/** A submodule, or any other repository in the workspace. Its files are in patches of its own. */
export const isNested = ({ before, after }: Change): boolean =>
  [before, after].some((state) => state?.startsWith(MODES.repository));

/** Both are paths from the workspace's root, which is the empty one. */
export const isUnder = (folder: string, path: string): boolean => folder === "" || path.startsWith(`${folder}/`);

export const inverse = (changes: Change[]): Change[] =>
  changes.map(({ path, before, after }) => ({ path, before: after, after: before }));

/** What the lists come to, one after the other, in the order of the paths. */
export function compose(...lists: Change[][]): Change[] {
  const net = new Map<string, Change>();
  for (const change of lists.flat()) net.set(change.path, { ...(net.get(change.path) ?? change), after: change.after });
  return [...net.values()].filter(({ before, after }) => before !== after).sort((a, b) => (a.path < b.path ? -1 : 1));
}
