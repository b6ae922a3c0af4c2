import type { Source, Span } from "../ir/source.js";
import { LIMITS } from "../support/limits.js";
import { CATALOGUE, type Code, type DetailsOf } from "./catalogue/index.js";
import type { Severity } from "./define.js";
import type { Mentions } from "./mentions.js";

/** Another place that bears on a diagnostic. */
export interface Note {
  span: Span;
  label: string;
}

export interface Diagnostic {
  code: Code;
  severity: Severity;
  span: Span;
  message: string;
  help: string;
  note?: Note;
}

/** Collects an author's mistakes. Exceptions are for wfc's own. */
export class Diagnostics {
  private readonly found = new Map<string, Diagnostic>();
  private readonly counts = { error: 0, warning: 0 };
  private readonly files = new Map<string, number>();
  /** How many more there were than are kept. */
  omitted = 0;

  /** Only an editor asks for `mentions`. With them, YAML and JSON that do not parse are read as far as they go. */
  constructor(readonly mentions?: Mentions) {}

  /** A template that is used twice has its mistakes reported once. */
  add<C extends Code>(code: C, span: Span, details: DetailsOf<C>, note?: Note): void {
    const { severity, describe } = CATALOGUE[code];
    if (this.counts[severity] >= LIMITS.diagnostics) this.omitted++;
    else this.keep({ code, severity, span, note, ...describe(details) });
  }

  addAll(other: Diagnostics): void {
    for (const diagnostic of other.found.values()) this.keep(diagnostic);
    this.omitted += other.omitted;
  }

  get hasErrors(): boolean {
    return this.counts.error > 0;
  }

  /** By file, and then from top to bottom. */
  list(): Diagnostic[] {
    const rank = ({ path }: Source) => this.files.get(path) ?? 0;
    return [...this.found.values()].sort(
      (a, b) => rank(a.span.source) - rank(b.span.source) || a.span.start - b.span.start,
    );
  }

  private keep(diagnostic: Diagnostic): void {
    const { span, severity, message } = diagnostic;
    const key = `${span.source.path}:${span.start}:${message}`;
    if (this.found.has(key)) return;
    this.found.set(key, diagnostic);
    this.counts[severity]++;
    if (!this.files.has(span.source.path)) this.files.set(span.source.path, this.files.size);
  }
}
