/** Read by line, not as YAML: one sloppy field that a model wrote must not hide the others. */
export function frontmatterOf(markdown: string): Map<string, string> {
  const block = /^---[ \t]*\r?\n([\s\S]*?)^---/my.exec(markdown)?.[1] ?? "";
  const entries = block.matchAll(/^([^\s:#][^:\r\n]*):(.*(?:\r?\n[ \t-].*)*)/gm);
  return new Map(Array.from(entries, ([, name = "", value = ""]) => [name.trim(), scalarOf(value.trim())]));
}

function scalarOf(value: string): string {
  return /^(["'])(.*)\1\s*(#.*)?$/.exec(value)?.[2] ?? value.replace(/(^|\s+)#.*$/, "");
}
