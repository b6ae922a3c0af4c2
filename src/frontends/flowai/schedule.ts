// The order of a run: `prepare_command`, the ordinary nodes, `on_failure_script`, and the post nodes.
import { shellQuote } from "../../../runtime-lib/shell-quote.js";
import type { Expression } from "../../ir/expressions.js";
import type { SourceText, Span } from "../../ir/source.js";
import { binary, literal, stepField } from "../../ir/terms.js";
import type { Cleanup, Step, Workflow } from "../../ir/workflow.js";
import type { Context } from "./context.js";
import { readNode } from "./nodes.js";
import type { FlowNode } from "./outline.js";
import { Templates } from "./templates.js";

export function schedule(context: Context, span: Span): Pick<Workflow, "steps" | "cleanups"> {
  const { graph, defaults } = context;
  const nodes = [...graph.top.values()];
  const prepare = defaults.prepareCommand && prepareStep(context, defaults.prepareCommand);
  const isUnprepared = prepare && binary(stepField(prepare.id, "status", span), "!=", literal("success", span));

  const ordinary = graph.inOrder(nodes.filter(({ runOn }) => !runOn)).map((node) => ordinaryStep(context, node));
  const concurrency = literal(defaults.concurrency, span);
  const main: Step = { kind: "parallel", id: context.freshId("nodes"), span, steps: ordinary, concurrency };

  const posts = graph.inOrder(nodes.filter(({ runOn }) => runOn)).map((node): Cleanup => {
    const skipIf = isUnprepared ? binary(isUnprepared, "or", isPassedOver(node)) : isPassedOver(node);
    // The outcome is fixed by now.
    return { on: node.runOn ?? "always", step: { ...readNode(context, node), skipIf, allowFailure: true } };
  });
  const script = defaults.failureScript && failureStep(context, defaults.failureScript);
  return {
    steps: [...(prepare ? [prepare] : []), ...(ordinary.length > 0 ? [main] : [])],
    cleanups: script ? [{ on: "failure", step: { ...script, skipIf: isUnprepared } }, ...posts] : posts,
  };
}

const isPassedOver = ({ name }: FlowNode): Expression => ({ kind: "run", property: "skipped", span: name.span });

function ordinaryStep(context: Context, node: FlowNode): Step {
  const needs = Array.from(context.graph.inputsOf(node).edges, ([text, { span }]) => ({ text, span }));
  return Object.assign(readNode(context, node), {
    skipIf: isPassedOver(node),
    needs: needs.length > 0 ? needs : undefined,
  });
}

function prepareStep(context: Context, text: SourceText): Step {
  const command = new Templates(context).command(text);
  return { kind: "shell", id: context.freshId("prepare_command"), span: text.span, command };
}

/** The script is a program's path, not a command line: nothing in it is syntax, or a placeholder. */
function failureStep(context: Context, { value: path, span }: SourceText): Step {
  const { project } = context;
  project.expectScript({ text: path, span });
  const program = !path.includes("/") && project.has(path) ? `./${path}` : path;
  const command = { text: { value: shellQuote(program), span, origin: [] }, placeholders: [] };
  return { kind: "shell", id: context.freshId("on_failure_script"), span, command, allowFailure: true };
}
