export const COMPOSIO_KEY = "COMPOSIO_API_KEY";

/** The names that a Composio client offers. One that ends in `.*` stands for a whole family. */
export function composioNames(
  { toolkits = [], tools = [] }: { toolkits?: readonly string[]; tools?: readonly string[] },
  prefix = "composio",
): string[] {
  // A toolkit's own name may hold underscores, so each of them could be where it ends.
  const spellings = (slug: string) =>
    Array.from(slug.matchAll(/_/g), ({ index }) => `${slug.slice(0, index)}.${slug.slice(index + 1)}`);
  const names = [...toolkits.map((toolkit) => `${toolkit}.*`), ...tools.flatMap(spellings)];
  return (names.length > 0 ? names : ["*"]).map((name) => `${prefix}.${name.toLowerCase()}`);
}

const partsOf = (name: string, prefix = "composio") => name.slice(prefix.length + 1).split(".");

/** `composio.github.list_branches` is Composio's `GITHUB_LIST_BRANCHES`. */
export const slugOf = (name: string, prefix?: string): string => partsOf(name, prefix).join("_").toUpperCase();

export const toolkitOf = (name: string, prefix?: string): string => partsOf(name, prefix)[0] ?? "";
