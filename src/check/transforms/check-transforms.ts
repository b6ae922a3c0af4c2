import type { API, Diagnostic, Program } from "typescript/sync";
import { suggestion } from "../../diagnostics/define.js";
import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import { formatType } from "../../ir/format-type.js";
import { type Span, spanWithin } from "../../ir/source.js";
import { ANY, sizeOf, type Type } from "../../ir/types.js";
import type { Step } from "../../ir/workflow.js";
import { LIMITS } from "../../support/limits.js";
import { speller, withProgram } from "../../typescript/compiler.js";
import { isMistake, isUnknownName, reasonOf } from "../../typescript/looseness.js";
import { checkOut } from "../out.js";
import type { TransformJob } from "../scope.js";
import { BATCH_FILE, type Entry, writeBatch } from "./batch.js";
import { adviceOnGlobal, hiddenGlobals, MAY_HIDE_GLOBALS } from "./globals.js";
import { fromTypeScript, nonJsonIn } from "./inferred-type.js";
import { fileForSyntax, reportSyntax, syntaxProblem } from "./syntax.js";

/** Checks all transforms of a workflow as one TypeScript program, and gives the results of those without `out`. */
export function checkTransforms(jobs: TransformJob[], diagnostics: Diagnostics): Map<Step, Type> {
  const broken = new Map<TransformJob, string>();
  for (const job of jobs) {
    const problem = syntaxProblem(job.step.code.value);
    if (problem !== undefined) broken.set(job, problem);
  }
  const { text, entries } = writeBatch(jobs, broken);
  const fileOf = ({ name }: TransformJob) => `/${name}.js`;
  const brokenFiles = [...broken.keys()].map((job): [string, string] => [
    fileOf(job),
    fileForSyntax(job.step.code.value),
  ]);

  return withProgram([[BATCH_FILE, text], ...brokenFiles], (program, api) => {
    for (const [job, problem] of broken) reportSyntax(job.step.code, problem, fileOf(job), program, diagnostics);
    const review = new Review(entries, program, api, diagnostics);
    review.globals();
    review.complaints();
    const inferred = review.results();
    return new Map(jobs.flatMap(({ step }) => (step.out ? [] : [[step, inferred.get(step) ?? ANY]])));
  });
}

/** Turns what TypeScript says about the batch into diagnostics in the author's file. */
class Review {
  /** These have been reported, so their results tell nothing. */
  private readonly faulty = new Set<Entry>();
  /** TypeScript is stricter than a validator, so its word on `out` only says where to look closer. */
  private readonly doubtful = new Set<Entry>();

  constructor(
    private readonly entries: Entry[],
    private readonly program: Program,
    private readonly api: API,
    private readonly diagnostics: Diagnostics,
  ) {}

  globals(): void {
    const suspects = this.entries.filter(({ job }) => MAY_HIDE_GLOBALS.test(job.step.code.value));
    const file = suspects.length > 0 ? this.program.getSourceFile(BATCH_FILE) : undefined;
    for (const { name, node } of file ? hiddenGlobals(file) : []) {
      const entry = suspects.find(({ start, end }) => start < node.end && node.end <= end);
      if (entry) this.reportGlobal(entry, name, node.getStart(), node.end);
    }
  }

  complaints(): void {
    let current = 0;
    for (const diagnostic of this.program.getSemanticDiagnostics(BATCH_FILE).toSorted((a, b) => a.pos - b.pos)) {
      while (diagnostic.pos >= (this.entries[current]?.next ?? Number.POSITIVE_INFINITY)) current++;
      const entry = this.entries[current];
      if (!entry || diagnostic.pos < entry.start) continue;
      if (diagnostic.pos > entry.end) this.doubtful.add(entry);
      else this.judge(entry, diagnostic);
    }
  }

  /** Gives the inferred results, and checks the doubtful ones against their `out`. */
  results(): Map<Step, Type> {
    const inferred = new Map<Step, Type>();
    const wanted = this.entries.filter(
      (entry) => (!entry.job.step.out || this.doubtful.has(entry)) && !this.faulty.has(entry),
    );
    if (wanted.length === 0) return inferred;
    const { checker } = this.program.getProject();
    const types = checker.getTypeAtPosition(
      BATCH_FILE,
      wanted.map(({ result }) => result),
    );
    const nodeOf = speller(this.api, checker, types);

    for (const [index, { job, habits }] of wanted.entries()) {
      const { step } = job;
      const node = nodeOf(types[index]);
      const span = spanWithin(step.code, 0, step.code.value.length);
      const nonJson = nonJsonIn(node);
      if (nonJson) {
        this.diagnostics.add("transform-type", span, {
          problem: `This gives ${nonJson.what}, but a result is JSON.`,
          help: nonJson.help,
        });
        continue;
      }
      const type = fromTypeScript(node, habits);
      if (sizeOf(type).parts > LIMITS.inferredParts) {
        this.diagnostics.add("limit-exceeded", span, {
          what: `a result whose type has more than ${LIMITS.inferredParts} parts`,
        });
        break;
      }
      if (step.out)
        checkOut(step.out, type, "the expression", this.diagnostics, {
          span,
          label: `this gives \`${formatType(type)}\``,
        });
      else inferred.set(step, type);
    }
    return inferred;
  }

  private judge(entry: Entry, diagnostic: Diagnostic): void {
    const { step, input } = entry.job;
    const code = step.code.value;
    const [start, end] = [diagnostic.pos - entry.start, diagnostic.end - entry.start];
    const [before, subject, after] = [code.slice(0, start), code.slice(start, end), code.slice(end)];
    if (isUnknownName(diagnostic) && this.reportGlobal(entry, subject, diagnostic.pos, diagnostic.end)) return;
    const subjectType = () => {
      const { checker } = this.program.getProject();
      const type = /[\w$"']$/.test(subject) ? checker.getTypeAtPosition(BATCH_FILE, diagnostic.end - 1) : undefined;
      return type ? checker.typeToString(type) : "";
    };
    if (!isMistake({ diagnostic, before, subject, after, subjectType }, entry.habits)) return;
    this.faulty.add(entry);
    this.diagnostics.add(
      "transform-type",
      spanOf(entry, diagnostic.pos, diagnostic.end),
      reword(diagnostic, subject, input),
    );
  }

  /** Gives whether `name` is one of the host's. */
  private reportGlobal(entry: Entry, name: string, start: number, end: number): boolean {
    const help = adviceOnGlobal(name);
    if (!help) return false;
    // `typeof process` is how code asks where it runs.
    if (/\btypeof\s+(globalThis\.)?$/.test(entry.job.step.code.value.slice(0, start - entry.start))) return true;
    this.faulty.add(entry);
    this.diagnostics.add("forbidden-global", spanOf(entry, start, end), { name, help });
    return true;
  }
}

function spanOf({ job, start, end }: Entry, from: number, to: number): Span {
  return spanWithin(job.step.code, from - start, Math.min(to, end) - start);
}

function reword(diagnostic: Diagnostic, subject: string, input: Type | undefined): { problem: string; help: string } {
  const [, text = diagnostic.text, meant] =
    /^(.*?)(?: Did you mean '(.*)'\?| Do you need to .*)?$/s.exec(reasonOf(diagnostic)) ?? [];
  if (text.includes("side of an arithmetic operation"))
    return {
      problem: `\`${subject}\` is used in arithmetic, but is not a number.`,
      help: "Convert a text with `Number(…)`, or count items with `.length`.",
    };
  const aboutInput = input
    ? `Here \`input\` is \`${formatType(input)}\`.`
    : "This step has no `input:`, so `input` is undefined.";
  return {
    problem: text.replace(/'(.+?)'(?=[ .,]|$)/g, "`$1`"),
    help: meant ? suggestion(meant) : aboutInput,
  };
}
