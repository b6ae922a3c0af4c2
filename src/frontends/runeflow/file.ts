import type { Source } from "../../ir/source.js";
import type { Loader, Reader } from "../loader.js";
import { besideSource } from "../sources.js";
import { type Document, readDocument } from "./document.js";
import { type Declaration, parseDeclarations } from "./syntax/declarations.js";

/** A declaration with the prose around it. */
export interface Placed extends Declaration {
  docs: string;
  /** The heading above a fence that holds nothing else. */
  heading?: string;
  guidance: Document["prose"]["guidance"];
}

/** A Markdown file with its declarations parsed and its imports followed. */
export interface ParsedFile {
  document: Document;
  /** Without blocks and imports. */
  declarations: Placed[];
  /** Its own and the imported ones. */
  blocks: Map<string, Placed>;
  /** A declaration could not be parsed, or an import not be read. */
  hasGaps: boolean;
}

export const parseFile: Reader<ParsedFile> = (source: Source, loader: Loader) => {
  const { diagnostics } = loader;
  const document = readDocument(source, diagnostics);
  if (!document) return undefined;
  const file: ParsedFile = { document, declarations: [], blocks: new Map(), hasGaps: false };
  const addBlock = (block: Placed, at = block.name.span) => {
    const name = block.name.text;
    const first = file.blocks.get(name) ?? block;
    if (first !== block)
      diagnostics.add(
        "duplicate-name",
        at,
        { what: "block", name },
        { span: first.name.span, label: "first named here" },
      );
    file.blocks.set(name, first);
  };

  for (const [index, fence] of document.fences.entries()) {
    const { declarations, hasGaps } = parseDeclarations(fence, diagnostics);
    file.hasGaps ||= hasGaps;
    const { byFence, headings, guidance } = document.prose;
    const heading = declarations.length === 1 ? headings[index] : undefined;
    for (const declaration of declarations) {
      const placed = { docs: byFence[index] ?? "", heading, guidance, ...declaration };
      const { keyword, name } = declaration;
      if (keyword === "block") addBlock(placed);
      else if (keyword !== "import") file.declarations.push(placed);
      else {
        const imported = loader.include(besideSource(source, name.text), name.span, parseFile);
        file.hasGaps ||= !imported || imported.hasGaps;
        for (const block of imported?.blocks.values() ?? []) addBlock(block, name.span);
      }
    }
  }
  return file;
};
