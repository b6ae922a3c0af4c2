import { type Diagnostic, NodeBuilderFlags, type Program } from "typescript/sync";
import { messageOf } from "../../../runtime-lib/errors.js";
import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import { formatType } from "../../ir/format-type.js";
import { spanWithin } from "../../ir/source.js";
import { ANY, type Type } from "../../ir/types.js";
import type { Step } from "../../ir/workflow.js";
import { describeMismatch, findMismatch } from "../compare.js";
import type { TransformJob } from "../scope.js";
import { withProgram } from "./compiler.js";
import { fromTypeScript } from "./inferred-type.js";
import { isMistake, isUnknownName } from "./looseness.js";
import { toTypeScript } from "./typescript-type.js";

const BATCH = "/transforms.ts";

const FORBIDDEN: [names: string[], help: string][] = [
  [["process"], "Take the value from an input or a secret, or from a `cli` step."],
  [
    ["require", "import", "module", "exports", "fs", "__dirname", "__filename", "Deno", "Bun"],
    "Read a file with the `file.read` tool, or run a program in a `cli` step.",
  ],
  [["fetch", "XMLHttpRequest", "WebSocket"], "Make the request in a step of its own, and pass its result as `input`."],
  [
    [
      "console",
      "Buffer",
      "setTimeout",
      "setInterval",
      "structuredClone",
      "URL",
      "URLSearchParams",
      "TextEncoder",
      "TextDecoder",
      "atob",
      "btoa",
      "crypto",
      "window",
      "document",
      "global",
    ],
    "It belongs to Node or to browsers, not to JavaScript. Use a `cli` step.",
  ],
  [
    ["inputs", "steps", "item", "index", "secrets"],
    "A transform sees only `input`. Pass what it needs there, as in `input: { name: inputs.name }`.",
  ],
];

/** Where a transform stands in the batch. */
interface Entry {
  job: TransformJob;
  start: number;
  /** Where the statement that tests its `out` lies. */
  end: number;
  next: number;
}

/** Checks all transforms of a workflow as one TypeScript program, and gives the results of those without `out`. */
export function checkTransforms(jobs: TransformJob[], diagnostics: Diagnostics): Map<Step, Type> {
  const broken = new Map(
    jobs.flatMap((job) => syntaxProblem(job.step.code.value).map((problem) => [job, problem] as const)),
  );
  const { text, entries } = writeBatch(jobs, broken);
  // Each in a file of its own, where an open bracket can swallow nothing else.
  const brokenFiles = [...broken.keys()].map(({ name, step }): [string, string] => [
    `/${name}.ts`,
    `(${step.code.value}\n)`,
  ]);

  return withProgram([[BATCH, text], ...brokenFiles], (program, api) => {
    for (const [job, problem] of broken) reportSyntax(job, problem, program, diagnostics);
    const doubtful = new Set(entries.filter(({ job }) => !job.step.out));
    const faulty = new Set<Entry>();
    let current = 0;
    for (const diagnostic of program.getSemanticDiagnostics(BATCH).toSorted((a, b) => a.pos - b.pos)) {
      while (diagnostic.pos >= (entries[current]?.next ?? Number.POSITIVE_INFINITY)) current++;
      const entry = entries[current];
      if (!entry || diagnostic.pos < entry.start) continue;
      // TypeScript is stricter than a validator, so its word on `out` only says where to look closer.
      if (diagnostic.pos > entry.end) doubtful.add(entry);
      else if (reportInCode(entry, diagnostic, text, program, diagnostics)) faulty.add(entry);
    }

    const inferred = new Map<Step, Type>(jobs.flatMap(({ step }) => (step.out ? [] : [[step, ANY]])));
    const wanted = [...doubtful].filter((entry) => !faulty.has(entry));
    if (wanted.length === 0) return inferred;
    const { checker } = program.getProject();
    const types = checker.getTypeAtPosition(
      BATCH,
      wanted.map(({ end }) => end + RESULT_OFFSET),
    );
    const flags = NodeBuilderFlags.NoTruncation | NodeBuilderFlags.InTypeAlias;
    const nodes = api.batch(
      ...types.map((type) => checker.typeToTypeNode.gen(type ?? checker.getAnyType(), undefined, flags)),
    );
    for (const [index, { job }] of wanted.entries()) {
      const type = fromTypeScript(nodes[index]);
      if (job.step.out) reportOut(job, type, diagnostics);
      else inferred.set(job.step, type);
    }
    return inferred;
  });
}

const AFTER_CODE = "\n);\nconst ";
const RESULT_OFFSET = AFTER_CODE.length;

function writeBatch(jobs: TransformJob[], broken: Map<TransformJob, string>): { text: string; entries: Entry[] } {
  let text = "export {};\n";
  const entries = jobs.flatMap((job) => {
    const { name, input, step } = job;
    if (broken.has(job)) {
      text += `declare const ${name}: () => any;\n`;
      return [];
    }
    text += `const ${name} = (input: ${input ? toTypeScript(input) : "void"}) => (`;
    const start = text.length;
    text += `${step.code.value}${AFTER_CODE}${name}Result = ${name}(null!);\n`;
    if (step.out) text += `const ${name}Out: ${toTypeScript(step.out.type)} = ${name}Result;\n`;
    return { job, start, end: start + step.code.value.length, next: text.length };
  });
  return { text, entries };
}

/** V8 has the last word on syntax, since it runs the code. Nothing is run here. The second form catches `1); (2`. */
function syntaxProblem(code: string): string[] {
  try {
    new Function(`return (${code}\n), [${code}\n]`);
    new Function(`return (${code}\n)`);
    return [];
  } catch (error) {
    return [messageOf(error)];
  }
}

function reportSyntax(
  { name, step: { code } }: TransformJob,
  fallback: string,
  program: Program,
  diagnostics: Diagnostics,
): void {
  const [first] = program.getSyntacticDiagnostics(`/${name}.ts`);
  const at = (position: number) => Math.max(0, Math.min(position - 1, code.value.length));
  const span = first ? spanWithin(code, at(first.pos), at(first.end)) : code.span;
  const problem = code.value.includes("{{ ")
    ? "placeholders are not filled in here, so pass the value as `input`"
    : (first?.text ?? fallback);
  diagnostics.add("transform-syntax", span, {
    problem: problem.replace(/\.$/, "").replace(/^[A-Z]/, (letter) => letter.toLowerCase()),
  });
}

function reportInCode(
  { job, start, end }: Entry,
  diagnostic: Diagnostic,
  batch: string,
  program: Program,
  diagnostics: Diagnostics,
): boolean {
  const { code } = job.step;
  const span = spanWithin(code, diagnostic.pos - start, Math.min(diagnostic.end, end) - start);
  const isImport =
    /^import\b/.test(batch.slice(diagnostic.pos, diagnostic.end)) ||
    /\bimport\s*\(\s*$/.test(batch.slice(start, diagnostic.pos));
  const name = isImport ? "import" : isUnknownName(diagnostic) && batch.slice(diagnostic.pos, diagnostic.end);
  const help = FORBIDDEN.find(([names]) => name && names.includes(name))?.[1];
  if (name && help) {
    // `typeof process` is how code asks where it runs.
    if (/\btypeof\s+$/.test(batch.slice(start, diagnostic.pos))) return false;
    diagnostics.add("forbidden-global", span, { name, help });
    return true;
  }
  const operandType = () => {
    const { checker } = program.getProject();
    const type = /[\w$]/.test(batch.charAt(diagnostic.end - 1))
      ? checker.getTypeAtPosition(BATCH, diagnostic.end - 1)
      : undefined;
    return type ? checker.typeToString(type) : "";
  };
  if (!isMistake(diagnostic, batch.slice(diagnostic.end, diagnostic.end + 8), operandType)) return false;
  const [, problem = diagnostic.text, meant] =
    /^(.*?)(?: Did you mean '(.*)'\?| Do you need to .*)?$/s.exec(deepestText(diagnostic)) ?? [];
  const input = job.input ? formatType(job.input) : "undefined";
  diagnostics.add("transform-type", span, { problem: problem.replace(/'(.+?)'(?=[ .,]|$)/g, "`$1`"), input, meant });
  return true;
}

/** "No overload matches this call" says less than the reason under it. */
function deepestText(diagnostic: Diagnostic): string {
  const reason = /overload/i.test(diagnostic.text) ? diagnostic.messageChain?.at(-1) : undefined;
  return reason ? deepestText(reason) : diagnostic.text;
}

function reportOut({ step: { out, code } }: TransformJob, actual: Type, diagnostics: Diagnostics): void {
  const mismatch = out && findMismatch(actual, out.type, "possible");
  if (!mismatch) return;
  const problem = describeMismatch(mismatch) ?? `the result is not \`${formatType(out.type)}\``;
  const details = { giver: "the expression", problem, actual: formatType(actual) };
  diagnostics.add("wrong-out", out.span, details, { span: code.span, label: `this gives \`${formatType(actual)}\`` });
}
