import { Project, type StatementStructures } from "ts-morph";

export type Statement = StatementStructures | string;

/** ts-morph is given the whole file at once, since it parses the file again after each edit. */
export function print(statements: Statement[]): string {
  const project = new Project({ useInMemoryFileSystem: true, skipLoadingLibFiles: true });
  return project.createSourceFile("program.ts", { statements }).getFullText();
}

/** Lays TypeScript out for a person to read. A script is minified, and never pays for this. */
export async function format(typescript: string): Promise<string> {
  const [prettier, parser, printer] = await Promise.all([
    import("prettier/standalone"),
    import("prettier/plugins/babel"),
    import("prettier/plugins/estree"),
  ]);
  return prettier.format(typescript, {
    parser: "babel-ts",
    plugins: [parser, printer as object],
    printWidth: 120,
    embeddedLanguageFormatting: "off",
  });
}
