import type { Diagnostic } from "typescript/sync";
import { reasonOf } from "../../../typescript/looseness.js";
import type { Findings } from "./findings.js";
import type { FlowCode } from "./typescript.js";

/** The bundler decides which imports and exports exist. */
const ABOUT_MODULES = [1192, 2305, 2307, 2580, 2591, 2724, 2882];
/** Working code that only `--strict` objects to: a value that may be absent, or that has no declared type. */
const ABOUT_STRICTNESS = [2454, 2531, 2532, 2533, 2564, 2571, 2683, 18046, 18047, 18048, 18049];
const isAboutImplicitAny = (code: number) => code >= 7000 && code < 8000;

/** What `@types/node` declares beyond the globals that Node has. */
const NODE_NAMES =
  /^(NodeJS|Buffer\w+|(Request|Response|Headers|Body)(Init|Info)|require|module|__dirname|__filename)$/;

function isMistake({ code, text }: Diagnostic): boolean {
  if (ABOUT_MODULES.includes(code) || ABOUT_STRICTNESS.includes(code) || isAboutImplicitAny(code)) return false;
  const unknownName = /^Cannot find name(?:space)? '(\w+)'/.exec(text)?.[1];
  if (unknownName) return !(unknownName in globalThis || NODE_NAMES.test(unknownName));
  // The input and a model's answer are `unknown`, and flows read them without a cast.
  return !/type '(unknown|\{\})'/i.test(text);
}

/** Gives whether all files could be parsed. */
export function reportSyntax({ program, files }: FlowCode, { diagnostics }: Findings): boolean {
  const broken = files.flatMap(({ source, tree }) => {
    // Later errors mostly follow from the first.
    const [first] = program.getSyntacticDiagnostics(tree.fileName);
    return first ? { source, first } : [];
  });
  for (const { source, first } of broken) {
    const details = { message: first.text, help: "This is not valid TypeScript." };
    diagnostics.add("syntax-error", { source, start: first.pos, end: first.end }, details);
  }
  return broken.length === 0;
}

export function reportTypes({ program, files }: FlowCode, findings: Findings): void {
  for (const { source, tree } of files) {
    for (const diagnostic of program.getSemanticDiagnostics(tree.fileName).filter(isMistake)) {
      const span = { source, start: diagnostic.pos, end: diagnostic.end };
      const help = `Mend the code, or put \`// @ts-ignore\` on the line before (TS${diagnostic.code}).`;
      if (!findings.isCovered(span)) findings.flaw(span, reasonOf(diagnostic), help);
    }
  }
}
