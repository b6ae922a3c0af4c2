// Which programs run an argument, or their input, as code.

export interface Evaluation {
  kind: "evaluated" | "arithmetic" | "interpreted";
  by: string;
  /** The positions of the arguments that are code. */
  code: number[];
  /** It reads code from its input. */
  readsInput?: boolean;
  safeForm: string;
}

const SHELL = /^(sh|bash|dash|ash|zsh|ksh|mksh|\$SHELL|\$\{SHELL\})$/;
/** Their arguments are only ever text, whatever programs these name. */
const INERT =
  /^(echo|printf|test|\[|cat|grep|rg|git|gh|ls|which|type|man|cp|mv|rm|ln|mkdir|touch|chsh|apt|apt-get|apk|brew)$/;
/** They run the program that a later argument names. */
const WRAPPER =
  /^(command|builtin|exec|env|sudo|doas|xargs|timeout|nice|nohup|setsid|time|stdbuf|ionice|chroot|sshpass|busybox)$/;
const CODE_FLAGS: [RegExp, RegExp][] = [
  [/^(node|nodejs|bun)$/, /^(-[ep]|-pe|--eval|--print)$/],
  [/^python[\d.]*$/, /^-\w*c$/],
  [/^(perl|ruby)$/, /^-\w*[eE]$/],
  [/^php$/, /^-r$/],
];
const SHELL_FLAGS: [RegExp, RegExp][] = [
  [/^(su|runuser|flock|script)$/, /^(-\w*c|--command)$/],
  [/^env$/, /^(-\w*S|--split-string)$/],
  [/^(npx|npm)$/, /^(-c|--call)$/],
];
const SSH_OPTION_WITH_VALUE = /^-\w*[BbcDEeFIiJLlmOoPpQRSWw]$/;

const AS_ARGUMENT = `Pass it beside the code: \`sh -c 'echo "$1"' sh VALUE\`.`;
const DIRECTLY = "Run the command directly, as in `echo VALUE`.";
export const ARITHMETIC_FORM =
  "Arithmetic takes numbers only. Declare the value as `number`, or compare texts with `[ VALUE = … ]`.";
const REMOTE_FORM = "Send it as input: `printf %s VALUE | ssh host 'value=$(cat); …'`.";

const programOf = (word: string) => word.slice(word.lastIndexOf("/") + 1);

/** `words` are a command's name and arguments, without their quotes. */
export function evaluationsIn(words: string[]): Evaluation[] {
  const first = programOf(words[0] ?? "");
  if (INERT.test(first)) return [];
  const evaluations: Evaluation[] = [];
  for (const [start, word] of words.entries()) {
    const isCertain = start === 0 || WRAPPER.test(first);
    const evaluation = evaluationAt(programOf(word), words, start);
    // Any program may start `sh -c`, as `docker exec` and `find -exec` do. A word like `watch` may be anything.
    if (!evaluation || !(isCertain || (/ -\w+$/.test(evaluation.by) && evaluation.code.length > 0))) continue;
    evaluations.push(evaluation);
    if (evaluation.by !== "env -S") break;
  }
  return evaluations;
}

function evaluationAt(program: string, words: string[], start: number): Evaluation | undefined {
  const from = (first: number) => words.map((_, index) => index).slice(first);
  const after = (flag: RegExp) => words.findIndex((word, index) => index > start && flag.test(word)) + 1;
  const evaluated = (by: string, code: number[], safeForm: string, readsInput = false): Evaluation => ({
    kind: "evaluated",
    by,
    code,
    safeForm,
    readsInput,
  });

  if (SHELL.test(program)) return shellEvaluation(program, words, start);
  if (/^(eval|watch|alias)$/.test(program)) return evaluated(program, from(start + 1), DIRECTLY);
  if (program === "trap")
    return evaluated(
      program,
      [start + (words[start + 1] === "--" ? 2 : 1)],
      `Put it in a variable first: \`file=VALUE; trap 'rm -f "$file"' EXIT\`.`,
    );
  if (program === "let") return { kind: "arithmetic", by: program, code: from(start + 1), safeForm: ARITHMETIC_FORM };
  if (program === "." || program === "source")
    return start === 0
      ? evaluated(
          program,
          from(1).filter((index) => words[index]?.startsWith("<(")),
          DIRECTLY,
          words[1] === "/dev/stdin",
        )
      : undefined;
  if (program === "parallel")
    return evaluated(
      program,
      from(start + 1).slice(0, Math.max(0, after(/^::::?$/) - start - 2) || undefined),
      "Pass it after `:::`.",
    );
  if (program === "ssh") {
    const host = firstOperand(words, start + 1, SSH_OPTION_WITH_VALUE);
    const command = from(firstOperand(words, host + 1, SSH_OPTION_WITH_VALUE));
    return evaluated(
      program,
      command,
      REMOTE_FORM,
      command.length === 0 || (SHELL.test(words[command[0] ?? 0] ?? "") && !words.includes("-c")),
    );
  }
  if (/^[gm]?awk$/.test(program) && !words.includes("-f"))
    return { kind: "interpreted", by: program, code: [firstOperand(words, start + 1, /^-[Fv]$/)], safeForm: "" };
  for (const [kind, table] of [
    ["evaluated", SHELL_FLAGS],
    ["interpreted", CODE_FLAGS],
  ] as const) {
    const flag = table.find(([name]) => name.test(program))?.[1];
    const code = flag ? after(flag) : 0;
    if (code > 0) return { kind, by: `${program} ${words[code - 1]}`, code: [code], safeForm: AS_ARGUMENT };
  }
  return undefined;
}

function shellEvaluation(program: string, words: string[], start: number): Evaluation {
  const operand = firstOperand(words, start + 1, /^([-+]\w*[oO]|--rcfile|--init-file)$/);
  const hasFlag = (letter: string) =>
    words.slice(start + 1, operand).some((word) => /^-\w+$/.test(word) && word.includes(letter));
  if (hasFlag("c")) return { kind: "evaluated", by: `${program} -c`, code: [operand], safeForm: AS_ARGUMENT };
  const code = words[operand]?.startsWith("<(") ? [operand] : [];
  const readsInput = hasFlag("s") || operand >= words.length || words[operand] === "/dev/stdin";
  return {
    kind: "evaluated",
    by: program,
    code,
    readsInput,
    safeForm: 'Pass it as an argument, `sh -s -- VALUE`, and read `"$1"` in the script.',
  };
}

function firstOperand(words: string[], from: number, takesValue: RegExp): number {
  let index = from;
  for (; /^[-+]/.test(words[index] ?? ""); index++) {
    if (words[index] === "--") return index + 1;
    if (takesValue.test(words[index] ?? "")) index++;
  }
  return index;
}
