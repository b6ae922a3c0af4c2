import { readdirSync, readFileSync } from "node:fs";
import type { Code } from "mdast";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { inPackage } from "../../src/package-root.js";

export const DOCS = readdirSync(inPackage("docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

/** The pages whose examples are tried here. Those of diagnostics.md come from the catalogue, which has its own test. */
export const PAGES = ["README.md", ...DOCS.filter((page) => page !== "docs/diagnostics.md")];

export const textOf = (path: string) => readFileSync(inPackage(path), "utf8");

/** A page's fences in their order, with those in lists and quotes. */
export function fencesOf(page: string): Code[] {
  const within = (node) => (node.type === "code" ? [node] : (node.children ?? []).flatMap(within));
  return within(unified().use(remarkParse).parse(textOf(page)));
}

export const isWorkflow = ({ lang, value }: Code) => lang === "markdown" || value.includes("export default flow(");
