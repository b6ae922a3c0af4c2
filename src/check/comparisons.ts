import type { Primitive } from "../ir/types.js";
import { ALWAYS_HOLDS, type Condition, type Conditions, NEVER_HOLDS } from "./conditions.js";

/** Further comparisons of one number count as unrelated, which is safe, and keeps the conditions small. */
const MOST_CUTS = 64;

/** A point on the number line, just above `at` or just below it, and when a value is below that point. */
interface Cut {
  at: number;
  isAbove: boolean;
  holds: Condition;
}

/**
 * Comparisons of values with literals, made so that the conditions know what follows from what:
 * a value that is "a" is not "b", and one below 1 is below 5. Values are named by their keys.
 */
export class Comparisons {
  private readonly choices = new Map<string, { known: Map<Primitive, Condition>; isOther: Condition }>();
  private readonly cuts = new Map<string, Cut[]>();

  constructor(private readonly conditions: Conditions) {}

  /** `total` is how many values there are to choose from, if that is known. */
  equals(key: string, literal: Primitive, total = Number.POSITIVE_INFINITY): Condition {
    const choice = this.choices.get(key) ?? { known: new Map<Primitive, Condition>(), isOther: ALWAYS_HOLDS };
    this.choices.set(key, choice);
    let holds = choice.known.get(literal);
    if (!holds) {
      const isLast = choice.known.size === total - 1;
      const picked = isLast ? ALWAYS_HOLDS : this.conditions.atom(`${key} == ${JSON.stringify(literal)}`);
      holds = this.conditions.and(choice.isOther, picked);
      choice.isOther = this.conditions.unless(choice.isOther, picked);
      choice.known.set(literal, holds);
    }
    return holds;
  }

  isBelow(key: string, at: number, orEqual: boolean): Condition {
    const cuts = this.cuts.get(key) ?? [];
    this.cuts.set(key, cuts);
    const position = cuts.findLastIndex((cut) => cut.at < at || (cut.at === at && orEqual && !cut.isAbove)) + 1;
    const [lower, upper] = [cuts[position - 1], cuts[position]];
    if (upper?.at === at && upper.isAbove === orEqual) return upper.holds;
    const picked = this.conditions.atom(`${key} ${orEqual ? "<=" : "<"} ${at}`);
    if (cuts.length >= MOST_CUTS) return picked;
    const holds = this.conditions.choose(picked, upper?.holds ?? ALWAYS_HOLDS, lower?.holds ?? NEVER_HOLDS);
    cuts.splice(position, 0, { at, isAbove: orEqual, holds });
    return holds;
  }
}
