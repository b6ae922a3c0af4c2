import { Project, type StatementStructures } from "ts-morph";

export type Statement = StatementStructures | string;

/** Gives what stands for `code` in a statement. */
export type Verbatim = (code: string) => string;

/**
 * ts-morph parses what it has written, again after each edit. So it is given the whole file at once, and without the
 * `verbatim` parts, whose parsing would be a fifth of a large build.
 */
export function print(statementsWith: (verbatim: Verbatim) => Statement[]): string {
  const parts: string[] = [];
  const statements = statementsWith((code) => `\0${parts.push(code) - 1}\0`);
  const project = new Project({ useInMemoryFileSystem: true, skipLoadingLibFiles: true });
  const pieces = project.createSourceFile("program.ts", { statements }).getFullText().split("\0");
  return pieces.map((piece, index) => (index % 2 ? parts[Number(piece)] : piece)).join("");
}
