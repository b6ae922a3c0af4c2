// A step's path: `deploy`, `review[2]`, `fix[0]/verify`, `review[src/a.ts]`.

const ITEM = /\[([^\]]*)\]/g;

/** Spells a fan-out key so that it can neither close its own bracket nor break a line. */
export function spellKey(key: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: for `\p{Cc}`, each script would load Unicode's tables.
  return key.replace(/[%\]\0-\x1f\x7f-\x9f]/g, encodeURIComponent);
}

/** Spells any text as a step's id, with nothing in it that means something in a path. */
export function spellId(id: string): string {
  return id.replace(/[%/[\]=\p{Cc}]/gu, encodeURIComponent);
}

/** Whether `id` can be a path as it is: `--answer` can name it, and it seems to be inside none of `others`. */
export function isPlainPath(id: string, others: ReadonlySet<string>): boolean {
  const around = enclosingPaths(id);
  return around.pop() === id && !around.some((outer) => others.has(outer)) && splitAssignment(`${id}=`)?.[0] === id;
}

/** The path without its items and rounds, as the compiler knows it: `fix[]/verify`. */
export function patternOf(path: string): string {
  return path.replace(ITEM, "[]");
}

/** Each fan-out or loop that the path goes through, with the item or round it takes. */
export function itemsOf(path: string): { group: string; key: string }[] {
  return Array.from(path.matchAll(ITEM), (match) => ({ group: path.slice(0, match.index), key: match[1] ?? "" }));
}

/** The path and those of all steps around it. */
export function enclosingPaths(path: string): string[] {
  return Array.from(path.matchAll(/\[[^\]]*\]|[^/[]+/g), (part) => path.slice(0, part.index + part[0].length));
}

/** Whether `path` is one of `others`, or inside one. */
export function isWithin(path: string, others: readonly string[]): boolean {
  return others.length > 0 && enclosingPaths(path).some((outer) => others.includes(outer));
}

/** Splits `PATH=VALUE`, where a key in the path may hold `=` too. */
export function splitAssignment(assignment: string): [path: string, value: string] | undefined {
  const path = /^(?:\[[^\]]*\]|[^=[])+(?==)/.exec(assignment)?.[0];
  return path === undefined ? undefined : [path, assignment.slice(path.length + 1)];
}
