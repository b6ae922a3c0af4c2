import type { Watch } from "./watch.js";

const matchesAny = (patterns: RegExp[], path: string) => patterns.some((pattern) => pattern.test(path));

/** The paths that the step has changed, in the files or in commits, and that no pattern allows. */
export async function outOfScope(watch: Watch, allowed: RegExp[]): Promise<string[]> {
  const { workspace, baseline } = watch;
  const { now, changes, settings } = await watch.seen();
  const paths = new Set([...changes, ...settings].map(({ path }) => path));
  if (now.head !== baseline.head) {
    // A change can be committed and then taken out of the files again.
    // Committing the user's pending work changes nothing.
    const differing = new Set((await workspace.changes(baseline.tree, now.head)).map(({ path }) => path));
    for (const { path } of await workspace.changes(baseline.head, now.head)) if (differing.has(path)) paths.add(path);
  }
  return [...paths].map((path) => watch.fromFolder(path)).filter((path) => !matchesAny(allowed, path));
}

/** The paths that match a pattern and differ from HEAD, whoever changed them. */
export async function uncommitted(watch: Watch, patterns: RegExp[]): Promise<string[]> {
  const { now } = await watch.seen();
  return (await watch.workspace.changes(now.head, now.tree))
    .map(({ path }) => watch.fromFolder(path))
    .filter((path) => matchesAny(patterns, path));
}
