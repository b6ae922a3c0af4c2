import type { Diagnostics } from "../../../diagnostics/diagnostics.js";
import type { Span } from "../../../ir/source.js";

/**
 * Where the mistakes in a flow's code go.
 * Its own rules word them better than TypeScript, so they have the first say.
 */
export class Findings {
  private readonly covered: Span[] = [];

  constructor(
    readonly diagnostics: Diagnostics,
    private readonly isBuild: boolean,
  ) {}

  error(span: Span, message: string, help: string): void {
    this.diagnostics.add("code-rule", span, { message, help });
  }

  /** A mistake that the script can be built with, as one in the types: it is an error only to `check`. */
  flaw(span: Span, message: string, help: string): void {
    this.diagnostics.add(this.isBuild ? "built-with-mistake" : "code-mistake", span, { message, help });
  }

  hosted(span: Span, feature: string, needs: string): void {
    this.diagnostics.add("needs-hosted-service", span, { feature, needs });
    this.cover(span);
  }

  /** What is wrong in `span` has been said. */
  cover(span: Span): void {
    this.covered.push(span);
  }

  isCovered({ source, start }: Span): boolean {
    return this.covered.some((span) => span.source.path === source.path && span.start <= start && start < span.end);
  }
}
