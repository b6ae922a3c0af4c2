import fc from "fast-check";
import { expect, test } from "vitest";
import { dominatorTree } from "../../src/codegen/program/dominators.js";
import { structure } from "../../src/codegen/program/structure.js";
import type { Route, Target } from "../../src/ir/routes.js";

/** Steps with forward jumps. Short jumps are likelier, since they make the most joins. */
const graphs = fc.integer({ min: 1, max: 24 }).chain((length) => {
  const routeOf = (index: number) => {
    const upTo = (reach: number) => fc.integer({ min: index + 1, max: Math.min(index + reach, length) });
    const target = fc.oneof(
      { arbitrary: upTo(3), weight: 30 },
      { arbitrary: upTo(length), weight: 6 },
      { arbitrary: fc.constant<Target>("fail"), weight: 1 },
    );
    return fc.record({
      onward: fc.option(target, { nil: undefined, freq: 30 }),
      otherwise: fc.option(target, { nil: undefined, freq: 3 }),
    });
  };
  return fc.tuple(...Array.from({ length }, (_, index) => routeOf(index)));
});

/** The steps that the jumps lead through, where `goesOn` says which route each step takes. */
function follow(routes: Route[], goesOn: boolean[]): (number | string)[] {
  const visited: (number | string)[] = [];
  let at: Target | undefined = 0;
  while (typeof at === "number" && at < routes.length) {
    visited.push(at);
    const { onward, otherwise }: Route = routes[at];
    at = goesOn[at] ? (onward ?? otherwise) : (otherwise ?? onward);
  }
  return at === undefined ? visited : [...visited, at === "fail" ? "fail" : "end"];
}

function programOf(routes: Route[]): (goesOn: boolean[]) => unknown {
  const statements = structure({
    routes,
    tree: dominatorTree(routes),
    statements(index) {
      if (index === routes.length) return ['return [...visited, "end"];'];
      const isDeadEnd = routes[index].onward === undefined && routes[index].otherwise === undefined;
      return [`visited.push(${index});`, ...(isDeadEnd ? ["return visited;"] : [])];
    },
    test: (index, negated) => `${negated ? "!" : ""}goesOn[${index}]`,
    failure: () => 'return [...visited, "fail"];',
    label: (index) => `to${index}`,
  });
  return new Function("goesOn", `const visited = [];\n${statements.join("\n")}`) as (goesOn: boolean[]) => unknown;
}

test("the structured code runs exactly the steps that the jumps lead through", () => {
  const choices = fc.array(fc.array(fc.boolean(), { minLength: 24, maxLength: 24 }), { minLength: 10 });
  const property = fc.property(graphs, choices, (routes, runs) => {
    const program = programOf(routes);
    for (const goesOn of runs) expect(program(goesOn)).toEqual(follow(routes, goesOn));
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});

test.each([
  ["guards", (index: number) => ({ onward: index + 1, otherwise: 2000 })],
  ["overlapping jumps", (index: number) => ({ onward: index + 1, otherwise: Math.min(index + 2, 2000) })],
  ["diamonds", (index: number) => ({ onward: index + 1, otherwise: index % 2 ? undefined : index + 2 })],
])("a long row of %s does not overflow a stack", (_, routeOf) => {
  const routes = Array.from({ length: 2000 }, (_, index) => routeOf(index));
  const goesOn = routes.map((_, index) => index !== 1500);
  expect(programOf(routes)(goesOn)).toEqual(follow(routes, goesOn));
});
