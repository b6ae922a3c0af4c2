// The IR has no comments. A conversion finds them in the source, and keeps each with the step that it is about.
import { CST, Lexer } from "yaml";
import type { Source } from "../ir/source.js";
import { allSteps } from "../ir/walk.js";
import type { Step, Workflow } from "../ir/workflow.js";
import { isDataFile } from "./read-any.js";
import { markdownComments } from "./runeflow/comments.js";

/** Lines without their `#`. */
export interface Comments {
  /** About the whole workflow. */
  general: string[];
  above: ReadonlyMap<Step, string[]>;
  inside: ReadonlyMap<Step, string[]>;
}

export interface Comment {
  text: string;
  start: number;
}

const MARKS = [CST.DOCUMENT, CST.FLOW_END, CST.SCALAR];
/** Between a comment and the name of the step that it introduces: further comments, and the start of that line. */
const LEAD_IN = /(?:\s*#.*\n)+(?:\s*```.*\n)*\s*(?:- +)?(?:id: *|(?:step|branch|parallel|loop) +)?/y;

export function commentsOf(workflow: Workflow): Comments {
  const { source } = workflow.span;
  const comments = { general: [] as string[], above: new Map<Step, string[]>(), inside: new Map<Step, string[]>() };
  // A group that the frontend made up has the place of its first step, or of the key above it.
  const steps = allSteps(workflow)
    .filter(
      (step) => step.span.source === source && source.text.slice(step.span.start, step.span.end).includes(step.id),
    )
    .sort((a, b) => a.span.start - b.span.start);
  let passed = 0;
  let leadInEnd = 0;
  for (const { text, start } of findComments(source)) {
    while ((steps[passed]?.span.start ?? Number.POSITIVE_INFINITY) < start) passed++;
    const [previous, next] = [steps[passed - 1], steps[passed]];
    const lead = source.text.slice(source.text.lastIndexOf("\n", start) + 1, start);
    if (start >= leadInEnd && lead.trim() === "") {
      LEAD_IN.lastIndex = start;
      leadInEnd = LEAD_IN.test(source.text) ? LEAD_IN.lastIndex : start;
    }
    const isAbove = next && start < leadInEnd && next.span.start <= leadInEnd;
    const [step, lists] = isAbove ? [next, comments.above] : [lead === "" ? undefined : previous, comments.inside];
    if (!step) comments.general.push(text);
    else if (!lists.get(step)?.push(text)) lists.set(step, [text]);
  }
  return comments;
}

function findComments(source: Source): Iterable<Comment> {
  if (/\.json$/i.test(source.path) || !source.text.includes("#")) return [];
  return isDataFile(source.path) ? yamlComments(source) : markdownComments(source);
}

function* yamlComments({ text }: Source): Generator<Comment> {
  let [start, isScalar] = [0, false];
  for (const token of new Lexer().lex(text)) {
    if (!isScalar && token.startsWith("#")) yield { text: token.slice(1).trimEnd(), start };
    if (isScalar || !MARKS.includes(token)) start += token.length;
    isScalar = !isScalar && token === CST.SCALAR;
  }
}
