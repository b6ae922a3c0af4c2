// The `flow(name, header, body)` that a file exports.
import type { CallExpression, Node } from "typescript/ast";
import * as is from "typescript/ast/is";
import { isTriggerSource, ROUTER } from "../../../../runtime-lib/flow/hosted.js";
import { HEADER, TEXT } from "../../../../runtime-lib/flow/rules.js";
import type { Name, Span } from "../../../ir/source.js";
import { Arguments } from "./arguments.js";
import type { Findings } from "./findings.js";
import { SURFACE_MODULE } from "./surface.js";
import { type FlowCode, nodesIn, spanOf, surfaceNames } from "./typescript.js";
import { propertiesOf, type Values } from "./values.js";

export interface Definition {
  name?: string;
  budget?: Span;
  use: Name[];
}

/** What cannot be seen here is left out. The script checks it all again before its first step. */
export function readDefinition(code: FlowCode, values: Values, findings: Findings): Definition {
  const { root } = code;
  refuseTriggerSources(code, findings);
  const call = flowCallOf(code, values);
  if (!call) return { use: [] };
  const [name, second, third] = call.arguments;
  const header = second && third && values.definition(second);
  const given = new Arguments(root, header ?? name ?? call, "a flow", values, findings);
  given.check(TEXT, name, "name");
  given.check(HEADER, header, "header");

  const properties = propertiesOf(header)?.properties;
  const [budget, use] = [properties?.get("budget"), properties?.get("use")];
  const list = use && values.definition(use.value);
  const items: readonly Node[] = list && is.isArrayLiteralExpression(list) ? list.elements : list ? [list] : [];
  const paths = items.flatMap((item): Name | [] => {
    const [text, span] = [values.text(item), spanOf(root, item)];
    if (findings.isCovered(span)) return [];
    if (text !== undefined) return { text, span };
    findings.error(span, "The paths in `use` have to be known without running the flow.", "Write them as plain texts.");
    return [];
  });
  return { name: values.text(name), budget: budget && spanOf(root, budget.name), use: paths };
}

/** The call that is exported, or else the file's only one. */
function flowCallOf(code: FlowCode, values: Values): CallExpression | undefined {
  const { tree } = code.root;
  const calls = nodesIn(tree, is.isCallExpression);
  const callees = surfaceNames(
    code,
    calls.map((call) => call.expression),
  );
  const flows = calls.filter((_, index) => callees[index] === "flow");
  const assignment = tree.statements.find(is.isExportAssignment);
  const exported = assignment && values.definition(assignment.expression);
  return flows.length === 1 ? flows[0] : flows.find((call) => call === exported);
}

function refuseTriggerSources({ files }: FlowCode, findings: Findings): void {
  for (const file of files) {
    const imports = file.tree.statements
      .filter(is.isImportDeclaration)
      .filter(({ moduleSpecifier }) => is.isStringLiteral(moduleSpecifier) && moduleSpecifier.text === SURFACE_MODULE);
    for (const { name, propertyName = name } of imports.flatMap((node) => nodesIn(node, is.isImportSpecifier))) {
      if (isTriggerSource(propertyName.text))
        findings.hosted(spanOf(file, propertyName), `The trigger \`${propertyName.text}\``, ROUTER);
    }
  }
}
