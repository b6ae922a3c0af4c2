/** How a question came to be asked: the answer before it, and so on back to the first. */
interface Trail {
  question: string;
  answer: boolean;
  before?: Trail;
}

/** Answers the questions that only a run could, over as many passes as it takes to have answered each both ways. */
export class Choices {
  private readonly tried = new Map<string, Set<boolean>>();
  private readonly untried: Trail[] = [];
  private plan = new Map<string, boolean>();
  private given = new Map<string, boolean>();
  private trail: Trail | undefined;

  /** Whether this pass has had to choose. */
  get hasChosen(): boolean {
    return this.given.size > 0;
  }

  choose(question: string): boolean {
    const earlier = this.given.get(question);
    if (earlier !== undefined) return earlier;
    const tried = this.tried.get(question) ?? new Set();
    // Taking an untried answer wherever one is left lets one pass serve many questions.
    const answer = this.plan.get(question) ?? (!tried.has(true) || tried.has(false));
    if (tried.size === 0) this.untried.push({ question, answer: !answer, before: this.trail });
    this.tried.set(question, tried.add(answer));
    this.given.set(question, answer);
    this.trail = { question, answer, before: this.trail };
    return answer;
  }

  /** Prepares the next pass. Gives false if none is needed. */
  advance(): boolean {
    let goal = this.untried.shift();
    while (goal && this.tried.get(goal.question)?.has(goal.answer)) goal = this.untried.shift();
    this.plan = new Map();
    this.given = new Map();
    this.trail = undefined;
    for (let step = goal; step; step = step.before) this.plan.set(step.question, step.answer);
    return goal !== undefined;
  }
}
