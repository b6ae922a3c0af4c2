// IR to flowai: the reverse of `../read.ts`.
import { allSteps } from "../../../ir/walk.js";
import { unlessEmpty } from "../../shared/unless-empty.js";
import { annotateYaml, Paragraph, yamlText } from "../../shared/yaml-output.js";
import type { Conversion, Writer } from "../../writer.js";
import { describeArgs, writeDefaults } from "./defaults.js";
import type { Draft, Keys } from "./draft.js";
import { groupBy, hoist } from "./inheritance.js";
import { draftNode } from "./nodes.js";
import type { Node } from "./order.js";
import { Scope } from "./scope.js";

export const writer: Writer = {
  usualPath: ".flowai-workflow/workflow.yaml",
  extension: /\.ya?ml$/i,
  write,
  annotate: annotateYaml,
};

function write(conversion: Conversion): string {
  const { workflow } = conversion;
  const scope = new Scope(conversion);
  const top = inFileOrder(scope.plan.top);
  const drafts = new Map(withBodies(top).map((node) => [node, draftNode(scope, node)]));
  const { first, last } = writeDefaults(scope, drafts);
  const all = [...drafts.values()];
  const cascades = all.flatMap(({ cascade }) => (cascade ? [cascade] : []));
  const settings = all.flatMap(({ settings }) => (settings ? [settings] : []));
  const defaults = unlessBlank({ ...first, ...hoist(cascades, { absenceCounts: true }), ...hoist(settings), ...last });

  // `phases` cannot list the nodes of a loop.
  const listsPhases = [...drafts.keys()].every(({ loop, phase }) => !loop || phase === undefined);
  const nodesOf = (nodes: Node[]): Map<string, Paragraph> =>
    new Map(
      nodes.map((node) => {
        const keys = keysOf(node, drafts.get(node), listsPhases);
        const body = node.body.length > 0 ? nodesOf(inFileOrder(node.body)) : undefined;
        const [above, inside] = [conversion.comments.above, conversion.comments.inside].map((by) => by.get(node.step));
        return [node.name, new Paragraph({ ...keys, nodes: body }, { above, inside })];
      }),
    );
  const sections = {
    defaults,
    env: unlessBlank(workflow.variables ?? {}),
    phases: listsPhases ? phasesOf(top) : undefined,
    nodes: top.length > 0 ? nodesOf(top) : { done: { type: "merge", label: "flowai needs at least one node" } },
  };
  const paragraphs = Object.entries(sections).map(([key, value]) => [key, value && new Paragraph(value)]);
  return yamlText({ name: workflow.name, version: "1", ...Object.fromEntries(paragraphs) }, headingOf(scope, drafts));
}

function keysOf(node: Node, draft: Draft | undefined, listsPhases: boolean): Keys {
  const { type, env, memory_commit_deferred, ...own } = draft?.keys ?? {};
  return {
    type,
    label: node.step.label?.trim() ? node.step.label : node.step.id,
    phase: listsPhases ? undefined : node.phase,
    inputs: unlessEmpty(Array.from(node.inputs, ({ name }) => name)),
    run_on: node.runOn,
    ...draft?.cascade,
    memory_commit_deferred,
    settings: unlessBlank(draft?.settings ?? {}),
    env,
    ...own,
  };
}

function phasesOf(nodes: Node[]): Map<string | undefined, string[]> | undefined {
  const groups = groupBy(nodes, ({ phase }) => phase);
  groups.delete(undefined);
  const lists = Array.from(groups, ([phase, members]) => [phase, members.map(({ name }) => name)] as const);
  return lists.length > 0 ? new Map(lists) : undefined;
}

/** What is said of the workflow, and of the steps that have no node. */
function headingOf(scope: Scope, drafts: Map<Node, Draft>): string[] {
  const { workflow, comments } = scope.conversion;
  const written = new Set(Array.from(drafts.keys(), ({ step }) => step));
  const homeless = allSteps(workflow).filter((step) => !written.has(step));
  const prose = [workflow.description?.trim() || [], ...describeArgs(scope)].flat();
  return [
    ...prose.flatMap((text) => text.split(/[\n\r\u0085\u2028\u2029]/)).map((line) => line && ` ${line}`),
    ...comments.general,
    ...homeless.flatMap((step) => [...(comments.above.get(step) ?? []), ...(comments.inside.get(step) ?? [])]),
  ];
}

const withBodies = (nodes: Node[]): Node[] => nodes.flatMap((node) => [node, ...withBodies(inFileOrder(node.body))]);

/** The order of the nodes in the file means nothing to flowai, so it can be their author's. */
function inFileOrder(nodes: Node[]): Node[] {
  const isOneFile = nodes.every(({ step }) => step.span.source === nodes[0]?.step.span.source);
  return isOneFile ? nodes.toSorted((a, b) => a.step.span.start - b.step.span.start) : nodes;
}

const unlessBlank = (keys: Keys) => (Object.values(keys).some((value) => value !== undefined) ? keys : undefined);
