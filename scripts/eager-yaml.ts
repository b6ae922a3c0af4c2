// The lexer and the parser of `yaml` hand each token up through several generators, so that input can be streamed.
// wfc has the whole text, and the same methods take half the time if they collect their tokens in a list.
// test/frontend/eager-yaml.test.ts holds the result to the library's own.
import { readFileSync } from "node:fs";
import { parse } from "acorn";
import { simple } from "acorn-walk";
import type { Plugin } from "esbuild";

/** The methods that are called from outside their class. These return the list. */
const ENTRIES = ["lex", "parse"];

function withoutGenerators(code: string): string {
  const edits: [start: number, end: number, text: string][] = [];
  simple(parse(code, { ecmaVersion: "latest", sourceType: "module" }), {
    MethodDefinition({ start, key, value: { generator, body } }) {
      if (generator) edits.push([start, key.start, ""]);
      if (generator && key.type === "Identifier" && ENTRIES.includes(key.name))
        edits.push(
          [body.start, body.start + 1, "{ this.yielded = [];"],
          [body.end - 1, body.end, "return this.yielded; }"],
        );
    },
    YieldExpression({ start, end, argument, delegate }) {
      edits.push([start, argument?.start ?? end, delegate ? "" : "this.yielded.push("]);
      if (!delegate) edits.push([end, end, ")"]);
    },
  });
  return edits
    .sort(([a], [b]) => b - a)
    .reduce((edited, [start, end, text]) => edited.slice(0, start) + text + edited.slice(end), code);
}

export const eagerYaml: Plugin = {
  name: "eager-yaml",
  setup(bundler) {
    bundler.onLoad({ filter: /\/yaml\/browser\/dist\/parse\/(lexer|parser)\.js$/ }, ({ path }) => ({
      contents: withoutGenerators(readFileSync(path, "utf8")),
    }));
  },
};
