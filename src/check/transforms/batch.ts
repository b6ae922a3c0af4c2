import { changesTypes, type Habits, habitsOf } from "../../typescript/habits.js";
import type { TransformJob } from "../scope.js";
import { toTypeScript } from "./typescript-type.js";

export const BATCH_FILE = "/transforms.ts";

/** Where a transform stands in the batch. */
export interface Entry {
  job: TransformJob;
  habits: Habits;
  /** Its code. What follows up to `next` tests its `out`. */
  start: number;
  end: number;
  /** A variable of its result's type. */
  result: number;
  next: number;
}

/** Writes all transforms as one TypeScript file. One that is `broken` is only declared, for those that read it. */
export function writeBatch(
  jobs: TransformJob[],
  broken: ReadonlyMap<TransformJob, unknown>,
): { text: string; entries: Entry[] } {
  // Calling each function on the spot would join them in one flow graph, which takes quadratic time.
  let text = "export {};\ndeclare function $resultOf<R>(transform: (input: any) => R): R;\n";
  const entries = jobs.flatMap((job) => {
    const { name, input, step } = job;
    if (broken.has(job)) {
      text += `declare const ${name}: any;\n`;
      return [];
    }
    const habits = habitsOf(step.code.value, input);
    // Those that read a result which TypeScript may get wrong read `any`.
    const isUnsure = !step.out && changesTypes(habits);
    if (isUnsure) text += `declare const ${name}: any;\n`;
    text += "const ";
    const result = text.length;
    text += `${name}${isUnsure ? "Own" : ""} = $resultOf((input: ${input ? toTypeScript(input) : "void"}) => (`;
    const start = text.length;
    text += `${step.code.value}\n));\n`;
    if (step.out) text += `${name} satisfies ${toTypeScript(step.out.type)};\n`;
    return { job, habits, start, end: start + step.code.value.length, result, next: text.length };
  });
  return { text, entries };
}
