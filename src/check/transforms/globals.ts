// What a transform may reach for and cannot have.
import type { Node } from "typescript/ast";
import { SyntaxKind } from "typescript/ast";
import * as is from "typescript/ast/is";

const FORBIDDEN: [names: string, help: string][] = [
  ["process", "Take the value from an input or a secret, or from a `cli` step."],
  [
    "require import module exports fs __dirname __filename Deno Bun",
    "Read a file with the `file.read` tool, or run a program in a `cli` step.",
  ],
  ["fetch XMLHttpRequest WebSocket", "Make the request in a step of its own, and pass its result as `input`."],
  ["structuredClone", "`input` is a copy already. For another, write `JSON.parse(JSON.stringify(value))`."],
  ["console", "Return the value instead: the run's journal keeps it."],
  [
    "Buffer setTimeout setInterval URL URLSearchParams TextEncoder TextDecoder atob btoa crypto window document global",
    "It belongs to Node or to browsers, not to JavaScript. Use a `cli` step.",
  ],
  [
    "inputs steps item index secrets",
    "A transform sees only `input`. Pass what it needs there, as in `input: { name: inputs.name }`.",
  ],
];

/** What to do instead, if `name` is forbidden. */
export const adviceOnGlobal = (name: string): string | undefined =>
  FORBIDDEN.find(([names]) => names.split(" ").includes(name))?.[1];

/** Only code that matches this needs its syntax tree searched. */
export const MAY_HIDE_GLOBALS = /\b(globalThis|import)\b/;

/** The uses of globals that TypeScript has no complaint about: `import(…)` and members of `globalThis`. */
export function hiddenGlobals(root: Node): { name: string; node: Node }[] {
  const found: { name: string; node: Node }[] = [];
  const isGlobalThis = (node: Node) => is.isIdentifier(node) && node.text === "globalThis";
  const visit = (node: Node): void => {
    if (node.kind === SyntaxKind.ImportKeyword) found.push({ name: "import", node });
    else if (is.isPropertyAccessExpression(node) && isGlobalThis(node.expression))
      found.push({ name: node.name.text, node: node.name });
    else if (
      is.isElementAccessExpression(node) &&
      isGlobalThis(node.expression) &&
      is.isStringLiteral(node.argumentExpression)
    )
      found.push({ name: node.argumentExpression.text, node: node.argumentExpression });
    node.forEachChild(visit);
  };
  visit(root);
  return found;
}
