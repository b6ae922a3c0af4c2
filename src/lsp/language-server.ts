// The protocol's side of `wfc lsp`.
import {
  type CompletionItem,
  CompletionItemKind,
  createConnection,
  DiagnosticSeverity,
  MarkupKind,
  type Diagnostic as Problem,
  type TextDocumentPositionParams,
  TextDocumentSyncKind,
} from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Diagnostic } from "../diagnostics/diagnostics.js";
import type { Meaning } from "../diagnostics/mentions.js";
import { packageVersion } from "../package-root.js";
import type { CompileOptions } from "../pipeline/compile.js";
import type { Completion } from "./completion.js";
import { detailOf, hoverOf } from "./describe.js";
import { Documents, pathOf } from "./documents.js";
import { Workspace } from "./workspace.js";

const KINDS: Record<Meaning["kind"], CompletionItemKind> = {
  step: CompletionItemKind.Variable,
  field: CompletionItemKind.Field,
  key: CompletionItemKind.Property,
  word: CompletionItemKind.Keyword,
  tool: CompletionItemKind.Function,
  block: CompletionItemKind.Module,
};

const markdown = (value: string) => ({ kind: MarkupKind.Markdown, value });

/** Never returns: the library ends the process when the editor says so, or is gone. */
export function serve(options: CompileOptions): Promise<never> {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new Documents();
  /** Where each file's problems were last shown. They are taken back there, even if the file has been closed since. */
  const shownAt = new Map<string, string>();
  const workspace = new Workspace(options, {
    problems(path, found) {
      const document = documents.withPath(path);
      const [before, uri] = [shownAt.get(path), documents.uriOf(path)];
      if (before && before !== uri) connection.sendDiagnostics({ uri: before, diagnostics: [] });
      shownAt.set(path, uri);
      const diagnostics = found.map((diagnostic) => problemOf(diagnostic, document, documents));
      connection.sendDiagnostics({ uri, version: document?.version, diagnostics });
    },
    failure: (path, error) =>
      connection.console.error(
        `wfc has run into a bug of its own in ${path}: ${error instanceof Error ? error.stack : error}`,
      ),
  });

  connection.onInitialize(() => ({
    serverInfo: { name: "wfc", version: packageVersion() },
    capabilities: {
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
      hoverProvider: true,
      definitionProvider: true,
      completionProvider: { triggerCharacters: ["."] },
    },
  }));

  documents.onDidChangeContent(({ document }) => {
    const path = pathOf(document);
    if (path) workspace.edit(path, document.getText());
  });
  documents.onDidClose(({ document }) => {
    const path = pathOf(document);
    if (path) workspace.close(path);
  });
  documents.onDidSave(({ document }) => {
    const path = pathOf(document);
    if (path) workspace.saved(path);
  });

  const atCursor =
    <Answer>(answer: (path: string, offset: number, document: TextDocument) => Promise<Answer | undefined>) =>
    async ({ textDocument, position }: TextDocumentPositionParams) => {
      const document = documents.get(textDocument.uri);
      const path = document && pathOf(document);
      if (!document || !path) return null;
      return (await answer(path, documents.offsetAt(position, document, workspace.sourceOf(path)), document)) ?? null;
    };
  connection.onHover(
    atCursor(async (path, offset, document) => {
      const found = await workspace.find(path, offset);
      const text = found?.meaning && hoverOf(found.meaning);
      return text ? { contents: markdown(text), range: documents.rangeOf(found.span, document) } : undefined;
    }),
  );
  connection.onDefinition(
    atCursor(async (path, offset) => {
      const found = await workspace.find(path, offset);
      return found?.declaredAt && documents.locationOf(found.declaredAt);
    }),
  );
  connection.onCompletion(
    atCursor(async (path, offset, document) => {
      const completions = await workspace.complete(path, offset);
      return completions.map((completion, rank) => itemOf(completion, rank, document, documents));
    }),
  );

  documents.listen(connection);
  connection.listen();
  return new Promise(() => {});
}

function problemOf(diagnostic: Diagnostic, document: TextDocument | undefined, documents: Documents): Problem {
  const { code, severity, span, message, help, note } = diagnostic;
  return {
    source: "wfc",
    code,
    severity: severity === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    range: documents.rangeOf(span, document),
    message: `${message}\n${help}`.trim(),
    relatedInformation: note && [{ location: documents.locationOf(note.span), message: note.label }],
  };
}

function itemOf(completion: Completion, rank: number, document: TextDocument, documents: Documents): CompletionItem {
  const { meaning, text, span, filterText } = completion;
  return {
    label: meaning.name,
    kind: KINDS[meaning.kind],
    detail: detailOf(meaning),
    documentation: meaning.about ? markdown(meaning.about) : undefined,
    // As declared, which puts a step's own fields before its metadata.
    sortText: String(rank).padStart(6, "0"),
    filterText,
    textEdit: { range: documents.rangeOf(span, document), newText: text },
  };
}
