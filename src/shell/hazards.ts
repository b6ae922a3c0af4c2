import type { Expression } from "../ir/expressions.js";

/** Something wrong with a command. In `safeForm`, VALUE stands for the placeholder. */
export type Hazard =
  | { kind: "syntax"; start: number; end: number; problem: string }
  /** A backslash that was meant for the line break, but has a blank between them. */
  | { kind: "escaped-blank"; start: number; end: number }
  | { kind: "bash"; start: number; end: number; feature: string; instead: string }
  /** `arithmetic` is safe for a number, and `program` for one of a few known names. */
  | { kind: "evaluated" | "arithmetic" | "program"; value: Expression; by: string; safeForm: string }
  | { kind: "interpreted"; value: Expression; by: string }
  | { kind: "misplaced"; value: Expression; place: string };
