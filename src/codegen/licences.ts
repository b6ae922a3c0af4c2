// The notices that a bundle owes to the packages in it. Most licences ask for theirs in every copy, and few packages
// have it in a comment that a bundler would keep.
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Metafile } from "esbuild";
import { inPackage } from "../package-root.js";

const PACKAGE_FOLDER = /^.*\/node_modules\/(@[^/]+\/)?[^/]+(?=\/)/;
const NOTICE_FILE = /^(licen[cs]e|copying|notice|third-?party-?notices)([.-](?![cm]?[jt]s$|json$)[^.]*)*$/i;

/** The folders of the packages, other than wfc, that have code in a bundle that was built in `root`. */
export function packagesIn({ outputs }: Metafile, root: string): string[] {
  const folders = Object.values(outputs)
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .map(([file]) => PACKAGE_FOLDER.exec(resolve(root, file))?.[0]);
  const own = `${inPackage()}/`;
  return [...new Set(folders)]
    .filter((folder) => folder !== undefined)
    .filter((folder) => !own.startsWith(`${folder}/`));
}

/** Each text once, under the names of its packages. Nothing in it depends on where they are installed. */
export function noticesOf(folders: string[]): string {
  const names = new Map<string, Set<string>>();
  for (const folder of folders) {
    const text = noticeIn(folder);
    const name = folder.replace(/^.*\/node_modules\//, "");
    if (text) names.set(text, (names.get(text) ?? new Set<string>()).add(name));
  }
  const sections = [...names].map(([text, packages]) => `== ${[...packages].sort().join(", ")} ==\n\n${text}`);
  return sections.sort().join("\n\n");
}

function noticeIn(folder: string): string | undefined {
  const files = readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? [] : entry.name,
  );
  const read = (name: string) => readFileSync(join(folder, name), "utf8");
  const texts = files.filter((name) => NOTICE_FILE.test(name));
  if (texts.length > 0) return texts.sort().map(read).join("\n\n").replace(/\r\n?/g, "\n").trim();
  const { license } = files.includes("package.json") ? JSON.parse(read("package.json").trim()) : { license: undefined };
  return typeof license === "string" ? `License: ${license}` : undefined;
}
