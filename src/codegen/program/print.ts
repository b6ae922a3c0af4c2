import { Project, type StatementStructures } from "ts-morph";

export type Statement = StatementStructures | string;

/** ts-morph is given the whole file at once, since it parses the file again after each edit. */
export function print(statements: Statement[]): string {
  const project = new Project({ useInMemoryFileSystem: true, skipLoadingLibFiles: true });
  return project.createSourceFile("program.ts", { statements }).getFullText();
}
