/** Within a name, the IR's `**` is only a `*`. */
export const INNER_GLOBSTAR = /(?<=[^/])\*\*|\*\*(?=[^/])/;
/** Each doubles the number of globs, so any further ones stay within one folder. */
const MOST_EXPANSIONS = 4;

/** flowai's globs as the IR's. They have only `*`, `?` and `**`, and the last crosses folders wherever it stands. */
export function translateGlobs(globs: string[]): string[] {
  return globs.flatMap((glob) => {
    const escaped = glob.replace(/\*{3,}/g, "**").replace(/[\\()[\]{}!+@|"]/g, "\\$&");
    return expand(escaped, MOST_EXPANSIONS);
  });
}

function expand(glob: string, left: number): string[] {
  if (left === 0 || !INNER_GLOBSTAR.test(glob)) return [glob];
  return ["*", "*/**/*"].flatMap((span) => expand(glob.replace(INNER_GLOBSTAR, span), left - 1));
}
