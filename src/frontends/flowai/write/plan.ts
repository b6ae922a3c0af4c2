// Decides which steps become which nodes, and in which order they run.
import { withDescendants } from "../../../ir/walk.js";
import type { Cleanup, Step, StepOf } from "../../../ir/workflow.js";
import { type Graph, graphOf } from "../../shared/dependencies.js";
import { fixedValue } from "../../shared/fixed-values.js";
import { loseField, loseOtherFields, nameOfStep } from "../../shared/losses.js";
import type { Conversion } from "../../writer.js";
import { canSee, chain, isOrdered, type Node } from "./order.js";
import { exitOf, isFailureOf, reasonsToSkip, scriptOf, sourcesOf } from "./patterns.js";
import { Places } from "./places.js";

export const NO_SUCH_SETTING = "flowai has no such setting.";

const ONLY_NODES = "flowai has only agent, human, merge and loop nodes.";
const REFUSALS: Partial<Record<Step["kind"], string>> = {
  shell: "flowai runs commands only as `prepare_command` at the start, or as a node's `before`, `after` or check.",
  llm: "flowai calls models only through agents, whose answers it does not read.",
  branch: "flowai runs every node.",
  loop: "A flowai loop ends only on a frontmatter field in a file that one of its nodes writes.",
  sequence: "flowai cannot repeat nodes for each item of a list.",
};

export class Plan {
  readonly prepare?: StepOf<"shell">;
  readonly failureScript?: string;
  readonly top: Node[];
  /** At any depth. Loops may share a folder. */
  readonly byFolder = new Map<string, Node[]>();
  readonly concurrency: number;
  readonly places: Places;

  constructor(private readonly conversion: Conversion) {
    const { steps, cleanups } = conversion.workflow;
    this.places = new Places(conversion);
    if (steps[0]?.kind === "shell") this.prepare = steps[0];
    const graph = this.dissolve(this.prepare ? steps.slice(1) : steps);
    const ordinary = this.planGraph(graph);
    this.concurrency = this.concurrencyOf(graph.groups);

    const first = cleanups.find(({ on }) => on !== "success");
    this.failureScript = first && scriptOf(first);
    const script = this.failureScript === undefined ? undefined : first;
    if (script)
      loseOtherFields(conversion.lose, script.step, ["command", "skipIf", "allowFailure", "label"], NO_SUCH_SETTING);
    for (const cleanup of cleanups) this.checkCleanup(cleanup);
    const posts = cleanups
      .filter((cleanup) => cleanup !== script)
      .flatMap(({ on, step }) => inTurn(this.dissolve([step])).map((member) => this.declare(member, { runOn: on })));
    if (script) this.checkSkip(script.step, true);
    this.planTurns(posts);
    this.top = [...ordinary, ...posts];
    for (const node of this.top) this.planBody(node);
  }

  private dissolve(steps: Step[]): Graph {
    const { lose, workflow } = this.conversion;
    const graph = graphOf(steps, (step) => {
      const { kind } = step;
      const fits = kind === "loop" ? exitOf(step, workflow) : kind === "agent" || kind === "gate" || sourcesOf(step);
      if (!fits) lose(step.span, nameOfStep(step), REFUSALS[kind] ?? ONLY_NODES);
      return Boolean(fits);
    });
    for (const group of graph.groups)
      loseOtherFields(lose, group, ["steps", "concurrency", "needs", "label"], "flowai has no groups of nodes.");
    return graph;
  }

  private declare(step: Step, { loop, runOn }: Pick<Node, "loop" | "runOn"> = {}): Node {
    const node: Node = { ...this.places.of(step, loop !== undefined), step, loop, runOn, inputs: new Set(), body: [] };
    this.byFolder.set(node.folder, [...(this.byFolder.get(node.folder) ?? []), node]);
    this.checkSkip(step, runOn !== undefined);
    return node;
  }

  private planGraph({ needs }: Graph): Node[] {
    const nodes = new Map(Array.from(needs.keys(), (step) => [step, this.declare(step)]));
    for (const [step, node] of nodes) node.inputs = new Set(needs.get(step)?.flatMap((need) => nodes.get(need) ?? []));
    for (const node of nodes.values()) {
      this.findSources(node, (source) => node.inputs.has(source) || isAncestor(source, node));
      const { sources } = node;
      if (!sources) continue;
      const copied = new Set(sources);
      if ([...node.inputs].some((input) => !copied.has(input))) this.loseTurn(node);
      node.inputs = new Set([...sources, ...node.inputs]);
    }
    return [...nodes.values()];
  }

  private planBody(loop: Node): void {
    const { step } = loop;
    if (step.kind !== "loop") return;
    loop.exit = exitOf(step, this.conversion.workflow);
    loop.body = inTurn(this.dissolve(step.steps.slice(0, -1))).map((member) => this.declare(member, { loop }));
    this.planTurns(loop.body);
    if (!isOrdered(loop.body)) {
      const [first, second] = loop.body;
      if (first && second) this.loseTurn(second, first);
    }
    for (const node of loop.body) this.planBody(node);
  }

  private planTurns(nodes: Node[]): void {
    for (const [turn, node] of nodes.entries()) node.turn = turn;
    for (const node of nodes) {
      this.findSources(node, (source) => canSee(node, source));
      node.inputs = new Set(node.sources);
    }
    for (const node of chain(nodes)) this.loseTurn(node, nodes[(node.turn ?? 0) - 1]);
  }

  private findSources(node: Node, isInReach: (source: Node) => boolean): void {
    const folders = sourcesOf(node.step);
    node.sources = folders && [];
    for (const [name, folder = ""] of folders ?? []) {
      const source = this.byFolder.get(folder)?.find((other) => other.name === name && isInReach(other));
      const what = `The source \`${name}\` of \`${node.step.id}\``;
      if (source) node.sources?.push(source);
      else this.conversion.lose(node.step.span, what, "A merge node copies only its inputs' folders, under their IDs.");
    }
  }

  private loseTurn({ step, inputs }: Node, previous?: Node): void {
    const why = "A merge node copies the folder of every node that it waits for.";
    this.conversion.lose(step.span, `The choice of what \`${step.id}\` merges`, why);
    if (previous) inputs.add(previous);
  }

  /** flowai has one limit, so the lowest holds everywhere. */
  private concurrencyOf(groups: Graph["groups"]): number {
    const { lose, workflow } = this.conversion;
    const parallels = groups.filter((group) => group.kind === "parallel");
    const limits = parallels.flatMap((group) => {
      if (!group.concurrency) return [];
      const limit = fixedValue(group.concurrency, workflow.constants);
      if (typeof limit === "number") return Math.floor(limit);
      loseField(lose, group, "concurrency", "`max_parallel` is a fixed number.");
      return 1;
    });
    if (limits.length > 0) return Math.min(...limits);
    return Math.max(1, ...parallels.map(({ steps }) => withDescendants(steps).length));
  }

  private checkSkip(step: Step, isCleanup: boolean): void {
    if (reasonsToSkip(step.skipIf).some((reason) => !(isCleanup && isFailureOf(this.prepare, reason))))
      loseField(this.conversion.lose, step, "skipIf", "flowai skips a node only for `--skip` or `--only`.");
  }

  private checkCleanup({ on, step }: Cleanup): void {
    const { lose } = this.conversion;
    const { prepare } = this;
    if (!step.allowFailure)
      lose(step.span, `Failing the run when \`${step.id}\` fails`, "In flowai, the outcome is fixed before a cleanup.");
    if (prepare && on !== "success" && !reasonsToSkip(step.skipIf).some((reason) => isFailureOf(prepare, reason)))
      lose(
        step.span,
        `Running \`${step.id}\` after \`${prepare.id}\` has failed`,
        "Nothing runs after a failed `prepare_command`.",
      );
  }
}

/** The steps of a graph one at a time, each after those that it needs. */
function inTurn({ needs }: Graph): Step[] {
  const ordered = new Set<Step>();
  const visit = (step: Step): void => {
    if (ordered.has(step)) return;
    needs.get(step)?.forEach(visit);
    ordered.add(step);
  };
  for (const step of needs.keys()) visit(step);
  return [...ordered];
}

function isAncestor(wanted: Node, node: Node): boolean {
  const found = new Set(node.inputs);
  for (const { inputs } of found) {
    if (inputs.has(wanted)) return true;
    for (const input of inputs) found.add(input);
  }
  return false;
}
