// An editor's side of the language server protocol, talking to the built `wfc lsp`.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import {
  type CompletionItem,
  CompletionRequest,
  createProtocolConnection,
  DefinitionRequest,
  type Diagnostic,
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  ExitNotification,
  HoverRequest,
  InitializedNotification,
  InitializeRequest,
  type Location,
  type MarkupContent,
  type Position,
  PublishDiagnosticsNotification,
  type PublishDiagnosticsParams,
  type Range,
  ShutdownRequest,
} from "vscode-languageserver/node";
import { WFC } from "./project.js";

export class Editor {
  /** All that the server has published, in order. */
  readonly published: PublishDiagnosticsParams[] = [];
  readonly server;
  private readonly connection;
  private readonly versions = new Map<string, number>();
  private readonly events = new EventEmitter();

  constructor(
    private readonly cwd: string,
    env: Record<string, string>,
    wfc = WFC,
    flags: string[] = [],
  ) {
    const args = [wfc, "lsp", "--stdio", `--clientProcessId=${process.pid}`, ...flags];
    this.server = spawn(process.execPath, args, { cwd, env, stdio: ["pipe", "pipe", "inherit"] });
    this.connection = createProtocolConnection(this.server.stdout, this.server.stdin);
    this.connection.onNotification(PublishDiagnosticsNotification.type, (params) => {
      this.published.push(params);
      this.events.emit("published");
    });
    this.connection.listen();
  }

  async start(): Promise<this> {
    await this.connection.sendRequest(InitializeRequest.type, { processId: null, rootUri: null, capabilities: {} });
    await this.connection.sendNotification(InitializedNotification.type, {});
    return this;
  }

  /** Gives the server's exit code. */
  async quit(): Promise<number> {
    const closed = once(this.server, "close");
    await this.connection.sendRequest(ShutdownRequest.type);
    await this.connection.sendNotification(ExitNotification.type);
    return (await closed)[0];
  }

  uriOf(name: string): string {
    return /^\w+:/.test(name) ? name : pathToFileURL(resolve(this.cwd, name)).href;
  }

  /** Opens the file with this text, or changes it to that. With `range`, only that part changes. */
  async type(name: string, text: string, range?: Range): Promise<void> {
    const version = (this.versions.get(name) ?? 0) + 1;
    const textDocument = { uri: this.uriOf(name), version };
    this.versions.set(name, version);
    if (version > 1)
      return this.connection.sendNotification(DidChangeTextDocumentNotification.type, {
        textDocument,
        contentChanges: [range ? { text, range } : { text }],
      });
    return this.connection.sendNotification(DidOpenTextDocumentNotification.type, {
      textDocument: { ...textDocument, languageId: "markdown", text },
    });
  }

  close(name: string): Promise<void> {
    this.versions.delete(name);
    return this.connection.sendNotification(DidCloseTextDocumentNotification.type, {
      textDocument: { uri: this.uriOf(name) },
    });
  }

  /** Waits until the file's latest diagnostics are for its present text, and pass `test`. */
  async diagnostics(name: string, test: (found: Diagnostic[]) => boolean = () => true): Promise<Diagnostic[]> {
    for (;;) {
      const last = this.published.findLast(({ uri }) => uri === this.uriOf(name));
      if (last && last.version === this.versions.get(name) && test(last.diagnostics)) return last.diagnostics;
      await once(this.events, "published");
    }
  }

  async hover(name: string, position: Position): Promise<string | undefined> {
    const hover = await this.connection.sendRequest(HoverRequest.type, this.at(name, position));
    return (hover?.contents as MarkupContent | undefined)?.value;
  }

  async definition(name: string, position: Position): Promise<Location | null> {
    return (await this.connection.sendRequest(DefinitionRequest.type, this.at(name, position))) as Location | null;
  }

  async completions(name: string, position: Position): Promise<CompletionItem[]> {
    return (await this.connection.sendRequest(CompletionRequest.type, this.at(name, position))) as CompletionItem[];
  }

  private at(name: string, position: Position) {
    return { textDocument: { uri: this.uriOf(name) }, position };
  }
}
