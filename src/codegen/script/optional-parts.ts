// Parts of the engine that only some workflows come to. esbuild cannot tell, since the engine's classes name them all.
import { readFileSync } from "node:fs";
import type { Plugin } from "esbuild";

/**
 * By module: what a program must spell for the engine to have a use for it. The same words in a prompt only keep it in.
 * Each word is a function that the program imports, a method of `run` that it calls, or a key of its `meta` or of a
 * step's options. So a host may take such keys away, but must add none.
 */
const NEEDED_FOR: Record<string, RegExp> = {
  "engine/budget-use": /\bbudget\b/,
  "engine/checks": /\bverify:/,
  "engine/done-if": /\bdoneIf:/,
  "engine/fail-message": /\bfailMessage:/,
  // An agent's questions go through programs of the author's, and an interrupted step's answer through `answer-rules`.
  "engine/gate-answers": /\bgates?\b/,
  "engine/hooks": /\b(before|after):/,
  "engine/prices": /\bunpricedModels\b/,
  "engine/run-group": /\b(call|each|group|parallel)\b/,
  "engine/step-files": /\brun\.(file|resultFile)\b/,
  "engine/unrepeatable": /\b(cache|unrepeatable):/,
  "stored-settings": /\b(keys|secrets|variables):/,
  "telemetry/gen-ai": /\b(llm|agent)\b/,
};

/** Puts functions that do nothing in the place of those that an emitted `program` has no use for. */
export function withoutOptionalParts(program: string): Plugin {
  const unneeded = Object.keys(NEEDED_FOR).filter((name) => !NEEDED_FOR[name]?.test(program));
  return {
    name: "optional-parts",
    setup(bundler) {
      bundler.onLoad({ filter: new RegExp(`/dist/runtime-lib/(${unneeded.join("|")})\\.js$`) }, ({ path }) => {
        const exported = readFileSync(path, "utf8").matchAll(/^export (?:async )?(?:function|const) (\w+)/gm);
        return { contents: Array.from(exported, ([, name]) => `export function ${name}() {}`).join("\n") };
      });
    },
  };
}
