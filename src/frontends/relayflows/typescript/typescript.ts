// A flow as a TypeScript program: its own files, and the declarations of the surface.
import { resolve } from "node:path";
import { type Node, ScriptTarget, type SourceFile } from "typescript/ast";
import { createFileSystemLayer } from "typescript/fs";
import type { RawCompilerOptions } from "typescript/proto";
import { ModuleKind, type Program } from "typescript/sync";
import type { Source, Span } from "../../../ir/source.js";
import { startCompiler } from "../../../typescript/compiler.js";
import { pathFrom } from "../../shared/bundler-messages.js";
import { inFlowRuntime, SURFACE_MODULE } from "./surface.js";

export interface CodeFile {
  source: Source;
  tree: SourceFile;
}

export interface FlowCode {
  program: Program;
  root: CodeFile;
  /** The root and all that it imports, packages aside. */
  files: CodeFile[];
}

/**
 * No `@types/node` is read, so that a flow's verdict is the same on every machine.
 * These are its additions to JavaScript's types.
 */
const NODE_ADDITIONS = `
  interface ImportMeta { [name: string]: any }
  interface ErrorConstructor { captureStackTrace: any; stackTraceLimit: number }
`;

export function withCode<T>(source: Source, inspect: (code: FlowCode) => T): T {
  const [path, additions] = [resolve(source.path), inFlowRuntime("node-additions.d.ts")];
  const compilerOptions = {
    strict: true,
    target: ScriptTarget.ESNext,
    module: ModuleKind.Preserve,
    lib: ["lib.esnext.d.ts"],
    types: [],
    paths: { [SURFACE_MODULE]: [inFlowRuntime("surface.d.ts")] },
    allowImportingTsExtensions: true,
    resolveJsonModule: true,
    skipLibCheck: true,
    noEmit: true,
  } satisfies RawCompilerOptions;
  const snapshot = startCompiler().createSnapshot({
    fileSystem: createFileSystemLayer([
      [path, source.text],
      [additions, NODE_ADDITIONS],
    ]),
    createPrograms: [{ rootFiles: [path, additions], compilerOptions }],
  });
  try {
    const [program] = snapshot.operation.createdPrograms;
    const files = program
      .getSourceFileNames()
      .filter((name) => name === path || !/\/node_modules\/|\.d\.[cm]?ts$|\.json$/.test(name))
      .flatMap((name): CodeFile | [] => {
        const tree = program.getSourceFile(name);
        return tree ? { tree, source: name === path ? source : { path: pathFrom(source, name), text: tree.text } } : [];
      });
    const root = files.find((file) => file.source === source);
    if (!root) throw new Error(`TypeScript did not read ${source.path}.`);
    return inspect({ program, root, files });
  } finally {
    snapshot.dispose();
  }
}

export const spanOf = ({ source }: CodeFile, node: Node): Span => ({ source, start: node.getStart(), end: node.end });

export function nodesIn<Kind extends Node>(root: Node, isWanted: (node: Node) => node is Kind): Kind[] {
  const found: Kind[] = [];
  const visit = (node: Node): void => {
    if (isWanted(node)) found.push(node);
    node.forEachChild(visit);
  };
  visit(root);
  return found;
}

/** The name under which the surface declares each node's type, if it does. */
export function surfaceNames({ program }: FlowCode, nodes: Node[]): (string | undefined)[] {
  const folder = inFlowRuntime().toLowerCase();
  return program
    .getProject()
    .checker.getTypeAtLocation(nodes)
    .map((type) => {
      const symbol = type.getSymbol();
      return symbol?.declarations[0]?.path.toLowerCase().startsWith(folder) ? symbol.name : undefined;
    });
}
