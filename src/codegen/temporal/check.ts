// What the workflow's sandbox cannot do as a script does.
import { SECRET_NAME } from "../../../runtime-lib/environment.js";
import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import { type Expression, givesOperand, operandsOf } from "../../ir/expressions.js";
import { allSteps, commandsOf, withCallees } from "../../ir/walk.js";
import type { Step, Workflow } from "../../ir/workflow.js";
import type { Subject } from "../target.js";

export function checkForTemporal(subject: Subject, diagnostics: Diagnostics): void {
  if ("authored" in subject) {
    diagnostics.add("not-on-temporal", subject.start, {
      message: "A TypeScript flow cannot run on Temporal, since its code may do anything between its steps.",
      help: "Write it in Markdown or YAML, or build a script.",
    });
    return;
  }
  const { workflow, analyses, start } = subject;
  if (workflow.runtime) {
    diagnostics.add("not-on-temporal", start, {
      message:
        "A runtime module cannot run on Temporal, since its hooks and tools expect the whole run in their process.",
      help: "Offer its tools through an MCP server under `mcp_servers`, or build a script.",
    });
  }
  for (const { span } of withCallees(workflow).flatMap(lateReads)) {
    diagnostics.add("not-on-temporal", span, {
      message: "On Temporal, a file that is not built in can be read only for a step's own arguments.",
      help: "Read it in an earlier step, with the tool `file.read`.",
    });
  }
  const secrets = withCallees(workflow).flatMap((each) => each.secrets);
  for (const { span } of [...analyses.values()].flatMap(({ expressions }) =>
    [...expressions.keys()].filter((term) => looksIntoSecret(term, secrets)),
  )) {
    diagnostics.add("not-on-temporal", span, {
      message: "On Temporal, an expression has a reference to a secret, and cannot look at its value.",
      help: "Pass the secret to a `transform` or a command, and decide there.",
    });
  }
  for (const file of stateFiles(workflow)) {
    diagnostics.add("differs-on-temporal", start, {
      message: `On Temporal, ${file} is brought up to date when the run ends or waits, and not after each step.`,
      help: "Follow a run with its client, or in Temporal's own UI.",
    });
  }
}

function stateFiles(workflow: Workflow): string[] {
  const { artifacts, checkpoint } = workflow;
  const hasArtifacts =
    artifacts !== undefined ||
    withCallees(workflow)
      .flatMap(allSteps)
      .some(({ folder }) => folder !== undefined);
  return [...(hasArtifacts ? ["`state.json`"] : []), ...(checkpoint ? [`\`${checkpoint.file}\``] : [])];
}

const termsOf = (expression: Expression): Expression[] => [expression, ...operandsOf(expression).flatMap(termsOf)];

/** The calls of `file()` that the program makes at another time than when it describes a step. */
function lateReads(workflow: Workflow): Expression[] {
  return [workflow.output, ...allSteps(workflow).flatMap(policyOf)]
    .flatMap((expression) => (expression ? termsOf(expression) : []))
    .filter((term) => term.kind === "file" && term.content === undefined);
}

function policyOf(step: Step): (Expression | undefined)[] {
  const commands = commandsOf(step).filter((command) => !(step.kind === "shell" && command === step.command));
  return [
    step.skipIf,
    step.failMessage,
    ...(step.kind === "loop" ? [step.max, step.while, step.until] : []),
    ...commands.flatMap(({ placeholders }) => placeholders.map(({ value }) => value)),
    ...(step.verify ?? []).flatMap((check) => [
      "subject" in check ? check.subject : undefined,
      "text" in check ? check.text : undefined,
      "pattern" in check ? check.pattern : undefined,
      "condition" in check ? check.condition : undefined,
      "path" in check ? check.path : undefined,
      "heading" in check ? check.heading : undefined,
    ]),
  ];
}

/** Whether it is set can be told from a reference, and nothing else. */
function looksIntoSecret(term: Expression, declared: string[]): boolean {
  const holdsSecret = (operand: Expression): boolean => {
    if (operand.kind === "env") return SECRET_NAME.test(operand.name.text) || declared.includes(operand.name.text);
    if (operand.kind === "conditional") return holdsSecret(operand.whenTrue) || holdsSecret(operand.whenFalse);
    return (
      operand.kind === "secret" ||
      ((operand.kind === "template" || givesOperand(operand)) && operandsOf(operand).some(holdsSecret))
    );
  };
  if (term.kind === "member" || term.kind === "index") return operandsOf(term).some(holdsSecret);
  if (term.kind !== "binary" || givesOperand(term)) return false;
  const isEmpty = (operand: Expression) => operand.kind === "literal" && (operand.value ?? "") === "";
  return operandsOf(term).some(holdsSecret) && !operandsOf(term).some(isEmpty);
}
