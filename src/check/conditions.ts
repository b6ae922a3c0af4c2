import { LIMITS, LimitExceeded } from "../support/limits.js";

/** A yes-or-no fact about a run, such as "`build` has a result". Equivalent conditions are the same object. */
export interface Condition {
  id: number;
  /** The atom that this node asks about. Later atoms rank higher and stand nearer the root. */
  rank: number;
  yes?: Condition;
  no?: Condition;
}

export const NEVER_HOLDS: Condition = { id: 0, rank: -1 };
export const ALWAYS_HOLDS: Condition = { id: 1, rank: -1 };

/**
 * Conditions as binary decision diagrams. "Has this step surely run here?" is then one implication, and guards,
 * repeated conditions and reads that cover every path all fall out of it with no rule of their own.
 * Because new atoms go on top, a step adds a constant number of nodes, however long the workflow is.
 */
export class Conditions {
  private readonly atoms = new Map<string, Condition>();
  private readonly nodes = new Map<string, Condition>();
  private readonly choices = new Map<string, Condition>();

  /** A fact about which nothing is known, except that the same name means the same fact. */
  atom(name: string): Condition {
    const atom = this.atoms.get(name) ?? this.node(this.atoms.size, ALWAYS_HOLDS, NEVER_HOLDS);
    this.atoms.set(name, atom);
    return atom;
  }

  and(a: Condition, b: Condition): Condition {
    return this.choose(a, b, NEVER_HOLDS);
  }

  or(a: Condition, b: Condition): Condition {
    return this.choose(a, ALWAYS_HOLDS, b);
  }

  not(condition: Condition): Condition {
    return this.unless(ALWAYS_HOLDS, condition);
  }

  /** `condition` and not `exception`. */
  unless(condition: Condition, exception: Condition): Condition {
    return condition === exception ? NEVER_HOLDS : this.choose(exception, NEVER_HOLDS, condition);
  }

  choose(test: Condition, yes: Condition, no: Condition): Condition {
    if (test === ALWAYS_HOLDS || yes === no) return yes;
    if (test === NEVER_HOLDS) return no;
    if (yes === test) return this.choose(test, ALWAYS_HOLDS, no);
    if (no === test) return this.choose(test, yes, NEVER_HOLDS);
    if (yes === ALWAYS_HOLDS && no === NEVER_HOLDS) return test;
    const key = `${test.id} ${yes.id} ${no.id}`;
    let result = this.choices.get(key);
    if (!result) {
      if (this.choices.size > LIMITS.flowStates) throw new LimitExceeded();
      const rank = Math.max(test.rank, yes.rank, no.rank);
      const whenYes = this.choose(side(test, rank, "yes"), side(yes, rank, "yes"), side(no, rank, "yes"));
      result = this.node(
        rank,
        whenYes,
        this.choose(side(test, rank, "no"), side(yes, rank, "no"), side(no, rank, "no")),
      );
      this.choices.set(key, result);
    }
    return result;
  }

  private node(rank: number, yes: Condition, no: Condition): Condition {
    if (yes === no) return yes;
    const key = `${rank} ${yes.id} ${no.id}`;
    const node = this.nodes.get(key) ?? { id: this.nodes.size + 2, rank, yes, no };
    this.nodes.set(key, node);
    return node;
  }
}

function side(condition: Condition, rank: number, answer: "yes" | "no"): Condition {
  return (condition.rank === rank && condition[answer]) || condition;
}
