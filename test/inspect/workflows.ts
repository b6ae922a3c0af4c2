// Workflows and runs that the tests of `graph`, of `inspect-run` and of the page in a browser share.
import { OPENAI, serveModel } from "../support/model-server.js";
import { built, exits, type Project } from "../support/project.js";
import { cli, r1 } from "../support/runs.js";

export const MARKUP = '</script><img src=x onerror="document.title=1"><!-- \u2028 ]]> &amp;';

/** Five steps: the model needs two attempts, and the fourth step fails. */
export async function failedRelease(title = "Faster builds, and resumable deploys"): Promise<Project> {
  const p = await built(
    `${OPENAI}\ninputs:\n  tag: { type: string, default: v2.4.0 }`,
    `${cli("changes", "cat changes.txt", "parse=lines")}
step draft type=llm retry=1 {
  prompt: "Write the release notes for {{ inputs.tag }}.\\nKeep the title under 60 characters."
  input: steps.changes
  schema: { title: string }
}
branch worth_it {
  if: steps.changes.length > 0
  then: publish
  else: end
}
${cli("publish", "sh publish.sh {{ inputs.tag }} {{ steps.draft.title }}")}
${cli("announce", "echo Released")}`,
    {
      "changes.txt": "Cache the type check\nResume a deploy\n",
      "publish.sh": 'test -e mended || { echo "error: the tag $1 already exists on origin" >&2; exit 1; }',
    },
  );
  await serveModel(p, (_, count) => ({ title: count === 1 ? 7 : title }));
  exits(1, await r1(p));
  return p;
}

export const transforms = (count: number, failing = -1) =>
  Array.from(
    { length: count },
    (_, n) => `step s${n} type=transform {\n  expr: "${n === failing ? "JSON.parse('{')" : n}"\n  out: any\n}`,
  ).join("\n");

/** Texts that mean something to Mermaid, to Markdown or to HTML. */
export const HOSTILE_LABELS = [
  'say "hi" ] --> x[y] ; end',
  "<b>bold</b> <img src=x onerror=alert(1)>",
  "&amp; #quot; #35; <br>",
  "`code` **bold** _it_ ~~no~~ [a](b) \\n \\",
  "%% comment %%{init: {'theme':'dark'}}%%",
  "$$x^2$$ $$$ fa:fa-car",
  "https://example.com www.example.com a@b.co",
  "direction LR",
  "style a fill:#f00; classDef x color:#fff;",
  "{{ a | b }} (c) 日本語 🙂 a_b",
];
export const KEYWORDS = [
  "end",
  "graph",
  "subgraph",
  "style",
  "class",
  "click",
  "default",
  "call",
  "o",
  "x",
  "1.",
  "- a",
  "a-b",
  "a_b",
  "é",
  "è",
];

/** A Relayflows spec, since there an ID may be any text. */
export const hostileSpec = () =>
  JSON.stringify({
    version: "0.1.0",
    steps: KEYWORDS.map((id, index) => ({
      id,
      type: "deterministic",
      command: `true # ${HOSTILE_LABELS[index] ?? ""}`,
      dependsOn: index < 4 ? [] : [KEYWORDS[index - 4]],
    })),
  });
