// Random workflows whose effects do not depend on how their steps interleave, so that two runs can be compared.
import fc from "fast-check";
import { skill } from "../../support/project.js";

/** `works` and `broken` always do; `flaky` fails the first time. */
type Behaviour = "works" | "flaky" | "broken";
type Policy = "strict" | "allow_failure" | "fallback";

export type Shape = { policy: Policy; retry: number } & (
  | { kind: "effect"; behaviour: Behaviour }
  | { kind: "gate" }
  | { kind: "branch"; taken: boolean; arms: [Shape, Shape] }
  | { kind: "parallel"; order: "together" | "in turn" | "chained"; steps: Shape[] }
  | { kind: "second try" }
  | { kind: "each"; concurrency: number; steps: Shape[] }
  | { kind: "loop"; runsOut: boolean; steps: Shape[] }
  | ({ kind: "call" } & Body)
);

export interface Body {
  steps: Shape[];
  cleanups: ("always" | "success" | "failure")[];
}

const cleanups = fc.subarray(["always", "success", "failure"], { maxLength: 2 });

function shape(depth: number): fc.Arbitrary<Shape> {
  const of = (kind: string, own = {}) =>
    fc.record({
      kind: fc.constant(kind),
      policy: fc.constantFrom("strict", "allow_failure", "fallback"),
      retry: fc.constantFrom(0, 0, 1),
      ...own,
    });
  const effect = of("effect", { behaviour: fc.constantFrom("works", "works", "flaky", "broken", "broken") });
  const leaves = [effect, effect, effect, of("gate"), of("second try")];
  if (depth === 0) return fc.oneof(...leaves);
  const inner = shape(depth - 1);
  const steps = (maxLength: number) => fc.array(inner, { minLength: 1, maxLength });
  return fc.oneof(
    fc.oneof(...leaves),
    of("branch", { taken: fc.boolean(), arms: fc.tuple(inner, inner) }),
    of("parallel", { order: fc.constantFrom("together", "in turn", "chained"), steps: steps(3) }),
    of("each", { concurrency: fc.constantFrom(1, 2), steps: steps(2) }),
    of("loop", { runsOut: fc.boolean(), steps: steps(2) }),
    of("call", { steps: steps(2), cleanups }),
  );
}

export const bodies: fc.Arbitrary<Body> = fc.record({
  steps: fc.array(shape(2), { minLength: 1, maxLength: 2 }),
  cleanups,
});

const strict = { policy: "strict", retry: 0 } as const;
const works: Shape = { ...strict, kind: "effect", behaviour: "works" };

/** Too rare to be left to chance: the first of a group's steps fails after the later ones have finished. */
export const lateFailure: Body = {
  steps: [
    {
      kind: "parallel",
      order: "in turn",
      policy: "fallback",
      retry: 1,
      steps: [
        {
          ...strict,
          kind: "call",
          steps: [
            { ...strict, kind: "gate" },
            { ...works, behaviour: "broken" },
          ],
          cleanups: ["failure"],
        },
        works,
        works,
      ],
    },
  ],
  cleanups: ["always"],
};

interface Place {
  /** Text that tells this round or item from all others. */
  at: string;
  inParallel?: boolean;
}

/** Writes `body` as Markdown files by name. The first to run is `skill.md`. */
export function filesOf(body: Body): Record<string, string> {
  const files: Record<string, string> = {};
  let count = 0;
  const newId = () => `s${++count}`;
  const declare = (head: string, lines: string[]) => `${head} {\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;
  const effect = (id: string, content: string, lines: string[] = []) =>
    declare(`step ${id} type=tool cache=false`, [
      "tool: file.write",
      `with: { path: effects, content: '${content}' }`,
      ...lines,
    ]);

  /** The steps, then one whose effect shows all that the workflow can read of them. */
  function sequence(shapes: Shape[], place: Place) {
    const ids = shapes.map(newId);
    const report = newId();
    const parts = shapes.map((step, index) => write(step, ids[index], place, ids[index + 1] ?? report));
    const seen = parts
      .flatMap(({ readable }) => readable)
      .map((id) => `{{ steps.${id}.$status }}={{ steps.${id} ?? 0 }}`);
    const text = parts.map((part) => part.text).join("");
    return {
      ids: [...parts.flatMap((part) => part.ids), report],
      text: text + effect(report, `works ${place.at}/${report} ${seen.join(" ")}`),
    };
  }

  function workflow({ steps, cleanups }: Body, lastStep = ""): string {
    const at = "{{ inputs.at }}";
    const endings = cleanups.map((on) => effect(`on_${on}`, `cleanup ${at}/${on}`, [`run_on: ${on}`]));
    const { text, ids } = sequence(steps, { at });
    const output = declare("output", [`first: steps.${ids[0]} ?? 0`]);
    return skill(
      'inputs:\n  at: { type: string, default: "" }\nconst:\n  items: [a, b]',
      text + lastStep + endings.join("") + output,
    );
  }

  /** `ids` are the declarations that it adds to its own level, and `next` the one after them. */
  function write(step: Shape, id: string, place: Place, next: string, extra: string[] = []) {
    const iterates = step.kind === "each" || step.kind === "loop";
    // Only the innermost `index` can be read, and a parallel block has no order to jump in.
    if ((iterates && place.at.includes("index")) || (step.kind === "branch" && place.inParallel)) {
      return write({ ...strict, kind: "call", steps: [step], cleanups: [] }, id, place, next, extra);
    }
    if (step.kind === "branch") {
      const armIds = [newId(), newId()];
      const arms = step.arms.map((arm, index) => write(arm, armIds[index], place, next, [`next: ${next}`]));
      const condition = `if: inputs.at ${step.taken ? "!=" : "=="} "never"`;
      return {
        ids: [id, ...arms.flatMap((arm) => arm.ids)],
        readable: [id, ...arms.flatMap((arm) => arm.readable)],
        text:
          declare(`branch ${id}`, [condition, `then: ${armIds[0]}`, `else: ${armIds[1]}`]) +
          arms[0].text +
          arms[1].text,
      };
    }
    const handler = step.policy === "fallback" && !place.inParallel ? newId() : undefined;
    const needsRetry = step.kind === "second try" || (step.kind === "effect" && step.behaviour === "flaky");
    const policy = [
      `retry: ${needsRetry ? 1 : step.retry}`,
      ...(handler ? [`fallback: ${handler}`, `next: ${next}`] : extra),
      ...(step.policy === "allow_failure" ? ["allow_failure: true"] : []),
    ];
    const { text, inner = [] } = action(step, id, place, policy);
    if (!handler) return { ids: [id], readable: [id, ...inner], text };
    return {
      ids: [id, handler],
      readable: [id, ...inner, handler],
      text: text + effect(handler, `works ${place.at}/${handler}`, extra),
    };
  }

  function action(step: Shape, id: string, { at }: Place, policy: string[]): { text: string; inner?: string[] } {
    switch (step.kind) {
      case "effect":
        return { text: effect(id, `${step.behaviour} ${at}/${id}`, policy) };
      case "gate":
        return { text: declare(`step ${id} type=human_input`, ['prompt: "Go on?"', ...policy]) };
      case "call": {
        files[`${id}.md`] = workflow(step);
        const lines = [`workflow: ./${id}.md`, `with: { at: "${at}/${id}" }`, ...policy];
        return { text: declare(`step ${id} type=call`, lines) };
      }
      case "second try": {
        const inner = [newId(), newId()];
        const children = effect(inner[0], `flaky ${at}/${inner[0]}`) + effect(inner[1], `works ${at}/${inner[1]}`);
        return { text: declare(`parallel ${id}`, [`steps: [${inner}]`, ...policy]) + children, inner };
      }
      case "parallel": {
        const ids = step.steps.map(newId);
        const needs = (index: number) => (step.order === "chained" && index > 0 ? [`needs: [${ids[index - 1]}]`] : []);
        const parts = step.steps.map((child, i) => write(child, ids[i], { at, inParallel: true }, "", needs(i)));
        const limit = step.order === "in turn" ? ["concurrency: 1"] : [];
        return {
          text:
            declare(`parallel ${id}`, [`steps: [${ids}]`, ...limit, ...policy]) +
            parts.map(({ text }) => text).join(""),
          inner: parts.flatMap(({ readable }) => readable),
        };
      }
      default: {
        const { ids, text } = sequence(step.steps, { at: `${at}/${id}[{{ index }}]` });
        const rounds =
          step.kind === "each"
            ? ["each: const.items", `concurrency: ${step.concurrency}`]
            : [`until: index == ${step.runsOut ? 5 : 1}`, "max: 2"];
        const head = declare(`loop ${id}`, [`steps: [${ids}]`, ...rounds, ...policy]);
        return { text: head + text, inner: step.kind === "loop" ? ids.slice(-1) : [] };
      }
    }
  }

  // A gate at the end makes every run replay all that it has done.
  files["skill.md"] = workflow(body, declare("step last type=human_input", ['prompt: "Done?"']));
  return files;
}
