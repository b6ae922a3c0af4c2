// Between the editor's addresses and positions, and the compiler's paths and offsets.
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { type Location, type Position, type Range, TextDocuments } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Source, Span } from "../ir/source.js";
import { realPath } from "../support/real-path.js";

const EXTENSIONS: Record<string, string> = { markdown: "md", yaml: "yaml", json: "json" };

/**
 * A file that was never saved counts as one in the current folder.
 * Other addresses, such as a diff's or another host's, have no path.
 */
export function pathOf({ uri, languageId }: TextDocument): string | undefined {
  if (/^file:(?!\/\/[^/])/.test(uri)) return fileURLToPath(uri);
  const extension = EXTENSIONS[languageId];
  return uri.startsWith("untitled:") && extension ? resolve(`${encodeURIComponent(uri)}.${extension}`) : undefined;
}

export class Documents extends TextDocuments<TextDocument> {
  private readonly lines = new WeakMap<Source, TextDocument>();

  constructor() {
    super(TextDocument);
  }

  /**
   * The open document of a file, by whichever of its names.
   * An editor knows it only by its own spelling of the address.
   */
  withPath(path: string): TextDocument | undefined {
    const file = realPath(path);
    return this.all().find((document) => realPath(pathOf(document) ?? "") === file);
  }

  uriOf(path: string): string {
    return this.withPath(path)?.uri ?? pathToFileURL(path).href;
  }

  locationOf(span: Span): Location {
    const { path } = span.source;
    return { uri: this.uriOf(path), range: this.rangeOf(span, this.withPath(path)) };
  }

  rangeOf({ source, start, end }: Span, document: TextDocument | undefined): Range {
    const positionAt = (offset: number) => {
      const { line, character } = this.linesOf(source).positionAt(offset);
      return { line, character: character + markOn(line, document) };
    };
    return { start: positionAt(start), end: positionAt(end) };
  }

  offsetAt({ line, character }: Position, document: TextDocument, source: Source): number {
    return this.linesOf(source).offsetAt({ line, character: Math.max(0, character - markOn(line, document)) });
  }

  private linesOf(source: Source): TextDocument {
    const lines = this.lines.get(source) ?? TextDocument.create("", "", 0, source.text);
    this.lines.set(source, lines);
    return lines;
  }
}

/** Lines and columns are the same in a `Source`, except that it has no byte order mark, which some editors count. */
const markOn = (line: number, document: TextDocument | undefined): number =>
  Number(line === 0 && Boolean(document?.getText().startsWith("\uFEFF")));
