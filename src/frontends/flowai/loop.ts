import { suggest } from "../../diagnostics/define.js";
import type { Expression } from "../../ir/expressions.js";
import type { Name } from "../../ir/source.js";
import { binary, inRun, literal, record, stepField } from "../../ir/terms.js";
import type { Action, Step } from "../../ir/workflow.js";
import type { NodeScope } from "./nodes.js";

export const FALLBACK_ITERATIONS = 3;

/** The body runs whole, and then a step of the loop's own reads the condition. */
export function readLoop(scope: NodeScope, body: Step[]): Action {
  const { context, node } = scope;
  const { fields } = node;
  const required = (key: string, sample: string) => fields.quoted(key, fields.required(key, sample));
  const judge = required("condition_node", "verify");
  const field = required("condition_field", "verdict");
  const exit = required("exit_value", "PASS");
  const max = literal(fields.number("max_iterations") ?? FALLBACK_ITERATIONS, fields.keySpan("max_iterations"));
  checkBodyIsOrdered(scope);
  const path = judge && field && verdictPath(scope, body, { judge, field, exit });
  if (!path || !exit) return { kind: "loop", steps: body, max };

  const { span } = field;
  const condition: Step = {
    kind: "tool",
    id: context.freshId(`${context.idOf(node)}-condition`),
    span,
    tool: { text: "file.field", span },
    args: record(
      [
        ["path", path],
        ["field", literal(field.text, span)],
      ],
      span,
    ),
  };
  const until = binary(stepField(condition.id, "value", span), "==", literal(exit.text, exit.span));
  return { kind: "loop", steps: [...body, condition], max, until };
}

function checkBodyIsOrdered({ context: { graph, diagnostics }, node }: NodeScope): void {
  const isOrdered = [...node.body.values()].some((member) => {
    const { edges, hasGaps } = graph.inputsOf(member);
    return hasGaps || !member.type || [...edges.values()].some(({ from }) => from.loop === node);
  });
  if (isOrdered || node.body.size < 2) return;
  diagnostics.add("format-rule", node.fields.keySpan("nodes"), {
    message: `Nothing says in which order the nodes of \`${node.name.text}\` run.`,
    help: "List one of them in the `inputs` of another.",
  });
}

/** The file that the condition node's own rule checks, so that no other decides. Without a rule, that node's folder. */
function verdictPath(
  { context, node }: NodeScope,
  body: Step[],
  { judge, field, exit }: { judge: Name; field: Name; exit: Name | undefined },
): Expression | undefined {
  const { diagnostics } = context;
  const member = node.body.get(judge.text);
  if (!member) {
    const message = `The loop \`${node.name.text}\` has no node \`${judge.text}\`.`;
    if (node.body.size > 0)
      diagnostics.add("format-rule", judge.span, { message, help: suggest(judge.text, node.body.keys()) });
    return undefined;
  }
  const rules = body.find(({ id }) => id === context.idOf(member))?.verify ?? [];
  const fieldRules = rules.filter((rule) => rule.kind === "frontmatter-field");
  const rule = fieldRules.find((candidate) => candidate.field === field.text);
  if (rule && exit && rule.allowed.length > 0 && !rule.allowed.includes(exit.text)) {
    diagnostics.add("format-advice", exit.span, {
      message: `\`${judge.text}\` may not give \`${exit.text}\` as its \`${field.text}\`, so the loop cannot end well.`,
      help: suggest(exit.text, rule.allowed),
    });
  }
  if (rule) return rule.path;
  // A rule that could not be read may be the one.
  if (rules.length > 0 && rules.length === member.fields.items("validate")?.length) {
    const wording = {
      message: `\`${judge.text}\` has \`validate\`, but no \`frontmatter_field\` rule for \`${field.text}\`.`,
      help: `Add \`{ type: frontmatter_field, path: …, field: ${field.text} }\`, so that the loop is sure of a value.`,
    };
    diagnostics.add("format-rule", field.span, wording, {
      span: member.fields.keySpan("validate"),
      label: "its rules",
    });
  }
  return inRun(context.folderOf(member), field.span);
}
