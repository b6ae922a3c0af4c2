import { commandStep, define, lines } from "../define.js";

const DRY = "inputs: { dry: boolean }";
const BUILD = commandStep("build", "npm run build", "skip_if: inputs.dry");
const parallel = (...test: string[]) =>
  lines(
    "parallel checks {",
    "  steps: [build, test]",
    "}",
    commandStep("build", "npm run build"),
    commandStep("test", "echo {{ steps.build.stdout }}", ...test),
  );
const ARMS = lines("branch pick {", "  if: inputs.dry", "  then: plan", "  else: apply", "}");

export const FLOW = {
  "read-too-early": define<{ step: string; why: string; help: string }>({
    severity: "error",
    explanation:
      "A step can read the steps before it. In a `parallel` it can read the siblings that it `needs`, and in a `loop` also the previous round. Steps inside a fan-out are read through the fan-out's result.",
    describe: ({ step, why, help }) => ({ message: `\`${step}\` cannot be read here: ${why}.`, help }),
    example: { workflow: parallel("needs: [build]"), fix: ['}}"\n}', '}}"\n  needs: [build]\n}'] },
  }),
  "may-not-have-run": define<{ step: string; why: string; read: string; sample: string; status: string }>({
    severity: "error",
    explanation:
      "A step in one arm of a branch, with `skip_if`, or that may fail, has no result on some paths. Guard the read with a condition, supply a value with `??`, or join reads that cover every path in one text.",
    describe: ({ step, why, read, sample, status }) => ({
      message: `\`${step}\` may have no result here: ${why}.`,
      help: `Supply a value for that case, as in \`${read} ?? ${sample}\`, or guard the read with \`steps.${step}.${status} == "success"\`.`,
    }),
    example: {
      frontmatter: DRY,
      workflow: lines(BUILD, "output {", '  log: steps.build.stdout ?? ""', "}"),
      fix: ["stdout\n", 'stdout ?? ""\n'],
    },
  }),
  "may-be-absent": define<{ subject: string; read: string; sample: string }>({
    severity: "error",
    explanation: "An optional input or field stands where a value is needed.",
    describe: ({ subject, read, sample }) => ({
      message: `\`${subject}\` may be absent, and a value is needed here.`,
      help: `Supply one for that case, as in \`${read} ?? ${sample}\`.`,
    }),
    example: {
      frontmatter: 'inputs: { "folder?": string }',
      workflow: lines("step list type=cli {", '  command: ls {{ inputs.folder ?? "." }}', "}"),
      fix: ["folder }}", 'folder ?? "." }}'],
    },
  }),
  "empty-in-prompt": define<{ read: string; why: string }>({
    severity: "warning",
    explanation: "In a model's prompt, a value that is not there gives empty text.",
    describe: ({ read, why }) => ({
      message: `\`${read}\` may be empty in this prompt: ${why}.`,
      help: `Tell the model so, as in \`${read} ?? "none"\`.`,
    }),
    example: {
      frontmatter: lines(DRY, "llm: { provider: openai, model: gpt-4o-mini }"),
      workflow: lines(
        BUILD,
        "step explain type=llm {",
        '  prompt: Explain {{ steps.build.stdout ?? "nothing" }}',
        "  schema: { text: string }",
        "}",
      ),
      fix: ["stdout }}", 'stdout ?? "nothing" }}'],
    },
  }),
  "invalid-jump": define<{ target: string; why: string; help: string }>({
    severity: "error",
    explanation:
      "`next`, `fallback`, `then` and `else` jump forward to a step of the same sequence, or to `end` or `fail`.",
    describe: ({ target, why, help }) => ({ message: `Cannot jump to \`${target}\`: ${why}.`, help }),
    example: {
      workflow: lines(commandStep("build", "npm run build"), commandStep("test", "npm test", "fallback: end")),
      fix: ["fallback: build", "fallback: end"],
    },
  }),
  "invalid-needs": define<{ message: string; help: string }>({
    severity: "error",
    explanation:
      "`needs` orders the steps of one `parallel`. It names siblings, and they cannot need one another in a circle.",
    describe: (details) => details,
    example: { workflow: parallel("needs: [build]"), fix: ["needs: [build, test]", "needs: [build]"] },
  }),
  "unreachable-step": define<{ step: string }>({
    severity: "warning",
    explanation: "Every path jumps over the step, or ends before it.",
    describe: ({ step }) => ({
      message: `No path leads to \`${step}\`, so it never runs.`,
      help: "Remove it, or name it in a `next`, `fallback`, `then` or `else`.",
    }),
    example: {
      workflow: lines(commandStep("build", "npm run build"), commandStep("test", "npm test")),
      fix: ['build"\n  next: end', 'build"'],
    },
  }),
  "arm-ends-early": define<{ last: string; other: string; rest: string }>({
    severity: "warning",
    explanation:
      "A branch's arms exclude each other. An arm that comes to the other arm's first step goes on at that arm's first `next` target, or else ends. If steps follow that are meant for both arms, say so with `next`.",
    describe: ({ last, other, rest }) => ({
      message: `After \`${last}\`, this arm ends without running \`${other}\` or any step after it.`,
      help: `Say where it goes on, as in \`next: ${rest}\`, or write \`next: end\` if it is meant to end.`,
    }),
    example: {
      frontmatter: DRY,
      workflow: lines(
        ARMS,
        commandStep("plan", "./plan.sh", "next: report"),
        commandStep("apply", "./apply.sh"),
        commandStep("report", "./report.sh"),
      ),
      fix: ['plan.sh"\n}', 'plan.sh"\n  next: report\n}'],
    },
  }),
};
