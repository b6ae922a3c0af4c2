import type { Target } from "../target.js";

export const script: Target = {
  defaultOutput: (stem) => `${stem}.mjs`,

  // Node and TypeScript know an extension only in lower case.
  refuse: (out) =>
    !/\.(mjs|m?ts)$/.test(out) || /\.d\.m?ts$/i.test(out)
      ? `The output must end in .mjs for a script, or in .ts for the TypeScript program, in lower case, but is ${out}.`
      : undefined,

  check(subject, diagnostics, out) {
    if ("authored" in subject && /\.m?ts$/i.test(out)) {
      diagnostics.add("cannot-build", subject.start, {
        what: "a TypeScript program from a flow, which is one already",
        help: "Name an output that ends in `.mjs`.",
      });
    }
  },

  async files(subject, out, options) {
    return "authored" in subject
      ? (await import("./authored.js")).generateAuthored(subject.authored, out, options)
      : (await import("../generate.js")).generate(subject.workflow, subject.analyses, out, options);
  },
};
