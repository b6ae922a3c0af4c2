// Linear publishes its schema on npm only as the TypeScript that is generated from it. This turns that back.
import { readdirSync, readFileSync } from "node:fs";
import { buildSchema, type GraphQLSchema } from "graphql";
import { inPackage } from "../../src/package-root.js";

const BUILT_IN = ["ID", "String", "Boolean", "Int", "Float"];

export function linearSchema(): GraphQLSchema {
  const folder = inPackage("node_modules", "@linear", "sdk", "dist");
  const file = readdirSync(folder).find((name) => /^index-.*\.d\.mts$/.test(name));
  const source = readFileSync(`${folder}/${file}`, "utf8");
  const bodies = new Map(
    [...source.matchAll(/^type (\w+) = (?:\w+ & )*\{\n([\s\S]*?)^\}/gm)].map(([, name, body]) => [name, body]),
  );
  const reached = new Set(["Query", "Mutation"]);

  const typeOf = (written: string): string => {
    const [, wrapper, inner] = /^(\w+)<(.*)>$/.exec(written) ?? [];
    if (wrapper) return wrapper === "Array" ? `[${typeOf(inner)}]!` : typeOf(inner).slice(0, -1);
    const name = written.replace(/^Scalars\["(\w+)"\]$/, "$1");
    if (!BUILT_IN.includes(name)) reached.add(name);
    return `${name}!`;
  };
  const fieldsOf = (name: string): string[] =>
    [...(bodies.get(name) ?? "").matchAll(/^ {2}(?!__)(\w+)(\??): (.*);$/gm)].map(([, field, optional, written]) => {
      const args = fieldsOf(`${name}${field[0].toUpperCase()}${field.slice(1)}Args`);
      const type = optional ? typeOf(written).replace(/!$/, "") : typeOf(written);
      return `${field}${args.length > 0 ? `(${args.join(", ")})` : ""}: ${type}`;
    });

  // The set grows as it is walked. Enums, unions and interfaces, which the tools do not use, become scalars.
  const definitions = [];
  for (const name of reached) {
    const kind = bodies.get(name)?.includes("__typename") ? "type" : /(Input|Filter|Comparator)$/.test(name) && "input";
    definitions.push(kind ? `${kind} ${name} { ${fieldsOf(name).join("\n")} }` : `scalar ${name}`);
  }
  return buildSchema(definitions.join("\n"));
}
