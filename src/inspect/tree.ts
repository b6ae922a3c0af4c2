// Joins what a run did to the shape of its workflow. A journal without an outline gives the shape by itself.

import { addUsage, type History } from "../../runtime-lib/journal/history.js";
import type { Packed, Usage } from "../../runtime-lib/journal/records.js";
import { parseJson } from "../../runtime-lib/parse-json.js";
import { enclosingPaths, itemsOf, spellKey } from "../../runtime-lib/paths.js";
import { field } from "../../runtime-lib/values.js";
import { type Link, linksOf } from "../graph/links.js";
import type { OutlineStep } from "../graph/outline.js";
import { prefixWithin } from "../ir/walk.js";
import type { Attempt, Chronicle } from "./chronicle.js";
import { BY_URGENCY, type StepStatus } from "./status.js";

export interface Body {
  children: StepNode[];
  links: Link[];
}

export interface StepNode extends Body {
  path: string;
  /** A kind of the journal's, or `round` for one round of a loop. */
  kind: string;
  status: StepStatus;
  /** Absent for a step that the latest outline does not have. */
  outline?: OutlineStep;
  attempts: Attempt[];
  /** With all steps in it. */
  usage?: Usage;
}

export function treeOf(history: History, chronicle: Chronicle, unpack: (packed: Packed) => unknown): Body {
  return new TreeBuilder(history, chronicle, unpack).build();
}

class TreeBuilder {
  private readonly nodes = new Map<string, StepNode>();
  /** The items or rounds that the journal has of each group. */
  private readonly keys = new Map<string, Set<string>>();

  constructor(
    private readonly history: History,
    private readonly chronicle: Chronicle,
    private readonly unpack: (packed: Packed) => unknown,
  ) {
    for (const path of chronicle.entries.keys()) {
      for (const { group, key } of itemsOf(path)) this.keys.set(group, (this.keys.get(group) ?? new Set()).add(key));
    }
  }

  build(): Body {
    const outline = parseJson(this.history.outline ?? "");
    const root = this.body(Array.isArray(outline) ? outline : [], "");
    for (const [path, { within }] of this.chronicle.entries) {
      if (!this.nodes.has(path)) this.holderOf(path, within, root).children.push(this.node(path));
    }
    if (!Array.isArray(outline)) {
      for (const body of [root, ...this.nodes.values()]) body.links = this.inferLinks(body);
    }
    const waiting = new Set(this.history.end?.waiting?.map(({ path }) => path));
    for (const node of root.children) settle(node, waiting, this.chronicle.turns.at(-1)?.status === "running");
    return root;
  }

  private body(steps: OutlineStep[], prefix: string, kind?: OutlineStep["kind"]): Body {
    return { children: steps.map((step) => this.step(step, prefix, prefix + step.id)), links: linksOf(steps, kind) };
  }

  private step(step: OutlineStep, prefix: string, path: string): StepNode {
    const node = this.node(path, step);
    const { steps = [], kind } = step;
    if (step.each !== undefined) {
      const item = { ...step, each: undefined };
      node.children = this.itemsOf(node).map((key) => this.step(item, prefix, `${path}[${key}]`));
    } else if (kind === "loop") {
      const rounds = [...(this.keys.get(path) ?? [])].map((key) => `${path}[${key}]`);
      node.children = rounds.map((round) =>
        Object.assign(this.node(round), this.body(steps, prefixWithin(kind, prefix, round))),
      );
      node.links = chain(rounds.length);
    } else Object.assign(node, this.body(steps, prefixWithin(kind, prefix, path), kind));
    return node;
  }

  /** A fan-out's inputs name the items that it never came to, too. */
  private itemsOf({ path, attempts }: StepNode): string[] {
    const inputs = this.unpack(attempts.at(-1)?.inputs);
    const keys: unknown = field(inputs, "$keys");
    const planned = Array.isArray(keys)
      ? keys.map(spellKey)
      : Array.from({ length: field(inputs, "$count") ?? 0 }, (_, index) => String(index));
    return [...new Set([...planned, ...(this.keys.get(path) ?? [])])];
  }

  private node(path: string, outline?: OutlineStep): StepNode {
    const { history } = this;
    const entry = this.chronicle.entries.get(path);
    const attempts = entry?.attempts ?? [];
    const last = attempts.at(-1);
    const node: StepNode = {
      path,
      kind: last?.kind ?? (outline?.each ? "each" : outline?.kind) ?? (entry ? "step" : "round"),
      status: history.skipped.has(path) ? "skipped" : (last?.status ?? "not_run"),
      outline,
      attempts,
      children: [],
      links: [],
    };
    this.nodes.set(path, node);
    return node;
  }

  private holderOf(path: string, within: string | undefined, root: Body): Body {
    const group = this.nodes.get(within ?? "");
    if (group?.kind !== "loop") return group ?? root;
    const roundPath = enclosingPaths(path)[enclosingPaths(group.path).length] ?? path;
    const known = this.nodes.get(roundPath);
    if (known) return known;
    const round = this.node(roundPath);
    group.children.push(round);
    return round;
  }

  /** Each step follows the sibling that had ended last when it began. */
  private inferLinks({ children, kind }: Body & { kind?: string }): Link[] {
    if (kind === "each") return [];
    if (kind === "loop") return chain(children.length);
    const events = children.flatMap(({ path }, index) => {
      const { firstLine = 0, endLine = Number.POSITIVE_INFINITY } = this.chronicle.entries.get(path) ?? {};
      return [
        { line: firstLine, index, isEnd: false },
        { line: endLine, index, isEnd: true },
      ];
    });
    const links: Link[] = [];
    let latest: number | undefined;
    for (const { index, isEnd } of events.sort((a, b) => a.line - b.line)) {
      if (isEnd) latest = index;
      else if (latest !== undefined) links.push({ from: latest, to: index });
    }
    return links;
  }
}

const chain = (count: number): Link[] => Array.from({ length: count - 1 }, (_, from) => ({ from, to: from + 1 }));

/** Works out what no single record says: who waits, how a round went, and what a group has spent. */
function settle(node: StepNode, waiting: ReadonlySet<string>, isRunning: boolean): void {
  const { children, attempts } = node;
  for (const child of children) settle(child, waiting, isRunning);
  const spent = [...attempts, ...children].flatMap(({ usage }) => usage ?? []);
  if (spent.length > 0) node.usage = spent.reduce(addUsage);

  const inside = new Set<StepStatus>(children.map(({ status }) => (status === "tolerated" ? "success" : status)));
  if (node.kind === "round") node.status = BY_URGENCY.find((status) => inside.has(status)) ?? "not_run";
  else if (waiting.has(node.path) || (node.status === "interrupted" && inside.has("waiting"))) node.status = "waiting";
  else if (node.status === "retrying" && !isRunning) node.status = "interrupted";

  for (const attempt of attempts) {
    if (attempt.status === "retrying") attempt.status = "failed";
    if (node.status === "waiting" && attempt === attempts.at(-1) && !attempt.reason) attempt.status = "waiting";
  }
}

/** Each step, followed by the steps in it. */
export function* walk({ children }: Body, parent?: StepNode, depth = 0): Generator<PlacedStep> {
  for (const node of children) {
    yield { node, parent, depth };
    yield* walk(node, node, depth + 1);
  }
}

export interface PlacedStep {
  node: StepNode;
  parent?: StepNode;
  depth: number;
}

/** How long its attempts took, if anybody saw one end. */
export function durationOf({ attempts }: Pick<StepNode, "attempts">): number | undefined {
  const durations = attempts.flatMap(({ from, to }) => (to === undefined ? [] : to - from));
  return durations.length > 0 ? durations.reduce((sum, ms) => sum + ms) : undefined;
}

/** The step's own failure, and not one that it only passes on from a step inside it. */
export function ownError({ path, attempts, status }: StepNode) {
  const error = status === "skipped" ? undefined : attempts.at(-1)?.error;
  return (error?.step ?? path) === path ? error : undefined;
}

/** The path without the calls, rounds and items around the step: `confirm`, or `review[src/a.ts]`. */
export function nameOf({ path, outline }: StepNode): string {
  // An ID may hold a slash itself.
  if (outline && path.endsWith(outline.id)) return outline.id;
  const scope = enclosingPaths(path).findLast((outer) => path[outer.length] === "/");
  return scope === undefined ? path : path.slice(scope.length + 1);
}
