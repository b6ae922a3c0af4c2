// V8's code cache takes only scripts, and esbuild splits only ES modules. Its CommonJS would make each export a getter
// and each use of an import a lookup, and repeat its helpers in every chunk.
import { type ExportNamedDeclaration, type Identifier, type ImportDeclaration, type Literal, parse } from "acorn";

const DEFAULT = '"default"';
const nameOf = (name: Identifier | Literal) => JSON.stringify(name.type === "Identifier" ? name.name : name.value);

/** Only Node's modules and external packages are imported by their default, which there is the module itself. */
function asRequire({ specifiers, source }: ImportDeclaration): string {
  const module = `require(${source.raw})`;
  const named: string[] = [];
  const whole: string[] = [];
  for (const one of specifiers) {
    const name = one.type === "ImportSpecifier" ? nameOf(one.imported) : DEFAULT;
    if (name === DEFAULT) whole.push(one.local.name);
    else named.push(`${name}: ${one.local.name}`);
  }
  const bindings = named.length > 0 ? [`{ ${named} }`, ...whole] : whole;
  return bindings.length > 0 ? `const ${bindings.map((binding) => `${binding} = ${module}`)};` : `${module};`;
}

const asProperties = ({ specifiers }: ExportNamedDeclaration) =>
  specifiers.map(({ exported, local }) => `${nameOf(exported)}: ${(local as Identifier).name}`);

/**
 * Turns a chunk as esbuild writes it into the body of a function that returns its exports.
 * They are not live: no module of wfc exports a `let`, and chunks do not import each other in a cycle.
 */
export function asFunctionBody(chunk: string): string {
  const imports: string[] = [];
  const statements: string[] = [];
  const exports = ["__esModule: true"];
  for (const node of parse(chunk, { ecmaVersion: "latest", sourceType: "module" }).body) {
    if (node.type === "ImportDeclaration") imports.push(asRequire(node));
    else if (node.type === "ExportNamedDeclaration" && !node.declaration) exports.push(...asProperties(node));
    else statements.push(chunk.slice(node.start, node.end));
  }
  return ['"use strict";', ...imports, ...statements, `return { ${exports} };`].join("\n");
}
