// The second pass over the nodes, which makes a step of each.
import { suggest } from "../../diagnostics/define.js";
import type { Expression } from "../../ir/expressions.js";
import { inRun, literal, record } from "../../ir/terms.js";
import type { Action, Policy, Step } from "../../ir/workflow.js";
import { readAgent } from "./agent.js";
import { type Cascade, readCascade } from "./cascade.js";
import type { Context } from "./context.js";
import { readLoop } from "./loop.js";
import type { FlowNode } from "./outline.js";
import { readRules } from "./rules.js";
import { readSettings, type Settings } from "./settings.js";
import { Templates } from "./templates.js";

/** A node with all that it inherits. */
export interface NodeScope {
  context: Context;
  node: FlowNode;
  templates: Templates;
  cascade: Cascade;
  settings: Settings;
}

export function readNode(context: Context, node: FlowNode, inherited = context.defaults.cascade): Step {
  const { fields } = node;
  const templates = new Templates(context, node, fields.variables("env"));
  const cascade = readCascade(fields, inherited);
  const settings = readSettings(fields.section("settings"), context.defaults.settings);
  const action = readAction({ context, node, templates, cascade, settings });
  const [before, after] = [fields.text("before"), fields.text("after")];
  return Object.assign(action, {
    id: context.idOf(node),
    span: node.name.span,
    label: fields.requiredText("label", "What it does")?.value,
    folder: context.folderOf(node),
    before: before && templates.command(before),
    after: after && templates.command(after),
    verify: readRules(fields, templates),
    allowFailure: settings.onError === "continue" || undefined,
  });
}

function readAction(scope: NodeScope): Action & Policy {
  const { context, node, cascade } = scope;
  const body = context.graph.inOrder([...node.body.values()]).map((member) => readNode(context, member, cascade));
  switch (node.type) {
    case "agent":
      return readAgent(scope);
    case "loop":
      return readLoop(scope, body);
    case "merge":
      return readMerge(scope);
    case "human":
      return readHuman(scope);
    case undefined:
      return { kind: "invalid" };
  }
}

function readMerge({ context, node, settings }: NodeScope): Action & Policy {
  const { span } = node.name;
  node.fields.choice("merge_strategy");
  const sources = Array.from(context.graph.inputsOf(node).edges, ([id, edge]): [string, Expression] => [
    id,
    inRun(context.folderOf(edge.from), edge.span),
  ]);
  const args = record(
    [
      ["into", inRun(context.folderOf(node), span)],
      ["from", record(sources, span)],
    ],
    span,
  );
  return { kind: "tool", tool: { text: "file.merge", span }, args, timeoutMs: settings.timeoutMs };
}

function readHuman({ context, node, templates }: NodeScope): Action {
  const { fields } = node;
  const { span } = node.name;
  const question = fields.requiredText("question", "Go on?");
  const [options = [], abortOn = []] = [fields.texts("options"), fields.texts("abort_on")];
  const hasOptions = options.length > 0;
  for (const answer of abortOn.filter((answer) => hasOptions && !options.includes(answer))) {
    context.diagnostics.add("format-advice", fields.keySpan("abort_on"), {
      message: `\`${answer}\` is not among the \`options\`, so it can never abort the run.`,
      help: suggest(answer, options),
    });
  }
  return {
    kind: "gate",
    prompt: question ? templates.text(question) : { kind: "invalid", span },
    choices: hasOptions ? { kind: "array", items: options.map((option) => literal(option, span)), span } : undefined,
    numbered: hasOptions || undefined,
    saveTo: inRun(`${context.folderOf(node)}/response.txt`, span),
    rejectOn: abortOn.length > 0 ? abortOn : undefined,
  };
}
