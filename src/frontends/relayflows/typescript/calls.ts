// The calls on `f` that can be seen in a flow's files. A run checks every call again, those hidden behind `any` too.
import type { Node, PropertyAccessExpression } from "typescript/ast";
import * as is from "typescript/ast/is";
import { HOSTED_MEMBERS, ROUTER } from "../../../../runtime-lib/flow/hosted.js";
import { GATE_TYPE, GATES, PARAMETERS, type Rule, type Verb } from "../../../../runtime-lib/flow/rules.js";
import { field } from "../../../../runtime-lib/values.js";
import type { Name, Span } from "../../../ir/source.js";
import { Arguments } from "./arguments.js";
import type { Findings } from "./findings.js";
import { type CodeFile, type FlowCode, nodesIn, spanOf, surfaceNames } from "./typescript.js";
import { bare, propertiesOf, type Values } from "./values.js";

export interface SeenCall {
  verb: Verb;
  span: Span;
  /** The first argument, if it is a plain text. */
  subject?: Name;
  cli?: Name;
  model?: Name;
  /** It surely names no CLI of its own. */
  usesDefaultCli: boolean;
}

const isVerb = (name: string): name is Verb => Object.hasOwn(PARAMETERS, name);

export class CallReader {
  constructor(
    private readonly code: FlowCode,
    private readonly file: CodeFile,
    private readonly values: Values,
    private readonly findings: Findings,
  ) {}

  read(): SeenCall[] {
    const accesses = nodesIn(this.file.tree, is.isPropertyAccessExpression);
    const owners = surfaceNames(
      this.code,
      accesses.map((access) => bare(access.expression)),
    );
    return accesses.flatMap((access, index) => this.readAccess(owners[index], access) ?? []);
  }

  private readAccess(owner: string | undefined, access: PropertyAccessExpression): SeenCall | undefined {
    const [name, span] = [access.name.text, spanOf(this.file, access.name)];
    const needs = HOSTED_MEMBERS.get(name);
    if (owner === "Ctx" && isVerb(name)) return this.readCall(name, access);
    if (owner === "Ctx" && needs) this.findings.hosted(span, `\`f.${name}\``, needs);
    if (owner === "FlowHandle" && name === "on") this.findings.hosted(span, "`flow(…).on`", ROUTER);
    if (owner === "Step" && name === "gate") this.checkGate(argumentsOf(access)?.[0]);
    return undefined;
  }

  private readCall(verb: Verb, access: PropertyAccessExpression): SeenCall | undefined {
    const span = spanOf(this.file, access);
    const asksModel = verb === "llm" || verb === "agent";
    if (is.isTaggedTemplateExpression(access.parent)) return { verb, span, usesDefaultCli: asksModel };
    const given = argumentsOf(access);
    if (!given) return undefined;
    const checker = new Arguments(this.file, access.parent, `f.${verb}`, this.values, this.findings);
    for (const [index, [name, rule]] of Object.entries<Rule>(PARAMETERS[verb]).entries())
      checker.check(rule, given[index], name);

    const options = asksModel ? propertiesOf(given[1]) : undefined;
    const option = (key: string) => options?.properties.get(key)?.value;
    const hosts = propertiesOf(option("permissions"))?.properties.get("networkAllowlist");
    if (hosts) {
      this.findings.diagnostics.add("format-advice", spanOf(this.file, hosts.name), {
        message: "`networkAllowlist` is not enforced: the agent can reach any host.",
        help: "Run the script where the network is limited, such as in a container.",
      });
    }
    const [subject, cli, model] = [given[0], option("cli"), option("model")].map((node) => this.nameOf(node));
    return { verb, span, subject, cli, model, usesDefaultCli: Boolean(options?.isComplete && !option("cli")) };
  }

  private checkGate(gate: Node | undefined): void {
    const type = propertiesOf(gate)?.properties.get("type")?.value;
    if (!gate || !type) return;
    const checker = new Arguments(this.file, gate, "a gate", this.values, this.findings);
    const rule: Rule | undefined = field(GATES, this.values.text(type) ?? "");
    if (rule) checker.check(rule, gate, "gate");
    else checker.check(GATE_TYPE, type, "type");
  }

  private nameOf(node: Node | undefined): Name | undefined {
    const text = this.values.text(node);
    return node && text ? { text, span: spanOf(this.file, node) } : undefined;
  }
}

/** Nothing if `callee` is not called here, or a spread hides which argument is which. */
function argumentsOf(callee: Node): readonly Node[] | undefined {
  const call = callee.parent;
  const isPlain = is.isCallExpression(call) && call.expression === callee && !call.arguments.some(is.isSpreadElement);
  return isPlain ? call.arguments : undefined;
}
