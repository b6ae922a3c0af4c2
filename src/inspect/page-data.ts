// What the page's script is handed. Every string in it is text, and never markup.
import type { Question } from "../../runtime-lib/api.js";
import type { RunState, StepStatus } from "./status.js";

export interface Section {
  title: string;
  text: string;
  isError?: boolean;
}

export interface PageData {
  id: string;
  workflow: string;
  status: RunState;
  facts: string[];
  /** What a reader should know about the page itself. */
  notes: string[];
  /** The run's error, inputs and outputs. */
  sections: Section[];
  failure?: { step?: string; message: string };
  waiting: Question[];
  resume?: string;
  /** On the run's own clock, as all `from` and `to` are. */
  durationMs: number;
  resumes: { from: number; time: string }[];
  /** Each is followed by the steps in it. Others refer to a step by its place here. */
  steps: PageStep[];
  selected?: number;
  drawing: Drawing;
}

export interface PageStep {
  path: string;
  /** The path without that of its parent. */
  name: string;
  parent?: number;
  depth: number;
  caption: string;
  status: StepStatus;
  ms?: number;
  facts: string[];
  /** The siblings that lead to it. */
  after: number[];
  sections: Section[];
  attempts: PageAttempt[];
}

export interface PageAttempt {
  status: StepStatus;
  facts: string[];
  from: number;
  to: number;
  sections: Section[];
}

export interface Point {
  x: number;
  y: number;
}

export interface Drawing {
  width: number;
  height: number;
  boxes: Box[];
  arrows: Arrow[];
}

export type Box = Point & { width: number; height: number } & (
    | { form: "step" | "group" | "tile"; step: number }
    | { form: "exit"; name: string }
  );

export interface Arrow {
  points: Point[];
  label?: Point & { text: string };
  isDashed?: boolean;
  isTaken: boolean;
}
