import type { Expression } from "../ir/expressions.js";

/** Something wrong with a command. In `safeForm`, VALUE stands for the placeholder. */
export type Hazard =
  | { kind: "syntax"; start: number; end: number; problem: string }
  | { kind: "bash"; start: number; end: number; feature: string; instead: string }
  /** `arithmetic` is safe for a number, and `program` for one of a few known names. */
  | { kind: "evaluated" | "arithmetic" | "program"; value: Expression; by: string; safeForm: string }
  | { kind: "interpreted"; value: Expression; by: string }
  | { kind: "misplaced"; value: Expression; place: string };
