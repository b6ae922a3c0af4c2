// The workflows that the benchmark builds, checks and runs.

export const range = (count: number) => Array.from({ length: count }, (_, index) => index);

export function markdown(frontmatter: string, steps: string[]): string {
  return `---\nname: bench\n${frontmatter}\n---\n\n# Benchmark\n\nSome guidance.\n\n\`\`\`runeflow\n${steps.join("\n\n")}\n\`\`\`\n`;
}

const step = (id: string, type: string, ...body: string[]) => `step ${id} type=${type} {\n  ${body.join("\n  ")}\n}`;
const START = "inputs:\n  start: { type: number, default: 1 }";
const MODEL = "llm: { provider: openai, model: gpt-4o-mini }";
const GATE = step("gate", "human_input", 'prompt: "Go on?"');

const transform = (index: number) =>
  step(
    `s${index}`,
    "transform",
    `input: ${index > 0 ? `steps.s${index - 1}.n` : "inputs.start"}`,
    `expr: "{ n: input + ${index} }"`,
    "out: { n: number }",
  );

/** Each step reads the one before it. */
export const transforms = (count: number, ...more: string[]) =>
  markdown(START, [...range(count).map(transform), ...more]);

export const commands = (count: number) =>
  markdown(
    START,
    range(count).map((index) =>
      step(`s${index}`, "cli", `command: "echo {{ ${index > 0 ? `steps.s${index - 1}.exit_code` : "inputs.start"} }}"`),
    ),
  );

export const writes = (count: number) =>
  markdown(
    START,
    range(count).map((index) =>
      step(
        `s${index}`,
        "tool",
        "tool: file.write",
        `with: { path: out.txt, content: "line ${index} {{ inputs.start }}" }`,
      ),
    ),
  );

/** All common kinds of step, with branches between them. */
export function mixed(count: number): string {
  const kinds = [
    (n: number) => step(`s${n}`, "tool", "tool: git.diff_summary", "with: { base: inputs.base }"),
    (n: number) =>
      step(
        `s${n}`,
        "transform",
        `input: steps.s${n - 1}.files`,
        `expr: "{ sources: input.filter((file) => file.endsWith('.${n}')) }"`,
      ),
    (n: number) =>
      `branch s${n} {\n  if: steps.s${n - 1}.sources.length > 0\n  then: ${n + 2 < count ? `s${n + 1}` : "end"}\n  else: ${n + 2 < count ? `s${n + 2}` : "end"}\n}`,
    (n: number) =>
      step(
        `s${n}`,
        "llm",
        `prompt: |\n    Review these files:\n    {{ steps.s${n - 2}.sources }}`,
        "schema: { verdict: string, notes: [string] }",
        `next: s${n + 1}`,
      ),
    (n: number) =>
      step(`s${n}`, "cli", `command: git log --grep {{ steps.s${n - 1}.verdict ?? "none" }} | head -n 5`, "retry: 1"),
  ];
  return markdown(
    `inputs:\n  base: string\n${MODEL}`,
    range(count).map((index) => kinds[index % kinds.length]?.(index) ?? ""),
  );
}

const items = (count: number) =>
  step("items", "transform", `expr: "Array.from({ length: ${count} }, (_, index) => 'file-' + index)"`);

export const fanOut = (count: number, ...more: string[]) =>
  markdown("", [
    items(count),
    step("look", "tool", "each: steps.items", "tool: file.exists", "with: { path: item }"),
    ...more,
  ]);

export const modelCalls = (count: number) =>
  markdown(MODEL, [
    items(count),
    step(
      "ask",
      "llm",
      "each: steps.items",
      "concurrency: 20",
      'prompt: "Review {{ item }}"',
      "schema: { ok: boolean }",
    ),
  ]);

export const oneModelCall = () => markdown(MODEL, [step("ask", "llm", 'prompt: "Hello"', "schema: { ok: boolean }")]);

export const waitingSequence = (count: number) => transforms(count, GATE);
export const waitingFanOut = (count: number) => fanOut(count, GATE);

export const largeOutput = (bytes: number) =>
  markdown("", [
    step("big", "cli", `command: "yes 0123456789 | head -c ${bytes}"`),
    "output {\n  size: steps.big.stdout.length\n}",
  ]);
