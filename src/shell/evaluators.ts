// Which programs run an argument, or their input, as code.

/** Positions count from the command's first word. */
export interface Evaluation {
  /** `program`: a word names what to run. `interpreted`: the code is not shell. */
  kind: "evaluated" | "arithmetic" | "interpreted" | "program";
  by: string;
  /** The positions of the words that are code. */
  code: number[];
  /** The position of the word that names a file of code. */
  file?: number;
  /** It reads code from its input. */
  readsInput?: boolean;
  /** What a shell on this machine does with the words after its code. `$0` is the first. */
  passesArguments?: boolean;
  /** VALUE stands for the placeholder. */
  safeForm: string;
}

/** What a command runs in the end. */
export interface Invocation {
  /** The position of the program's name, past any wrappers. */
  program: number;
  /** `xargs` pastes its input where this stands, or, if it is empty, adds it at the end. */
  inputToken?: string;
  evaluations: Evaluation[];
}

const SHELL = /^(sh|bash|dash|ash|zsh|ksh|mksh|\$SHELL|\$\{SHELL\})$/;
/** Their arguments are only ever text, whatever programs these name. */
const INERT =
  /^(echo|printf|test|\[|cat|grep|rg|git|gh|ls|which|type|man|cp|mv|rm|ln|mkdir|touch|chsh|apt|apt-get|apk|brew)$/;

/** A program that runs another: its options that take a value, and how many operands come before that other's name. */
const WRAPPERS = new Map<string, { takesValue?: RegExp; operands?: number }>([
  ...["command", "builtin", "nohup", "setsid", "busybox"].map((name) => [name, {}] as const),
  ["exec", { takesValue: /^-a$/ }],
  ["env", { takesValue: /^(-\w*[uCS]|--unset|--chdir|--split-string)$/ }],
  ["sudo", { takesValue: /^(-\w*[CDghpRrTtUu]|--user|--group|--chdir)$/ }],
  ["doas", { takesValue: /^-[Cu]$/ }],
  ["xargs", { takesValue: /^(-[0prtx]*[adEILnPs]|--max-args|--max-procs|--delimiter)$/ }],
  ["timeout", { takesValue: /^(-[ks]|--kill-after|--signal)$/, operands: 1 }],
  ["nice", { takesValue: /^-n$/ }],
  ["ionice", { takesValue: /^-[cn]$/ }],
  ["stdbuf", { takesValue: /^-[ioe]$/ }],
  ["time", { takesValue: /^-[fo]$/ }],
  ["sshpass", { takesValue: /^-[dfp]$/ }],
  ["chroot", { operands: 1 }],
]);

/** Programs, and the option whose value is code. */
const INTERPRETERS: [RegExp, RegExp][] = [
  [/^(node|nodejs|bun)$/, /^(-[ep]|-pe|--eval|--print)$/],
  [/^python[\d.]*$/, /^-\w*c$/],
  [/^(perl|ruby)$/, /^-\w*[eE]$/],
  [/^php$/, /^-r$/],
];
const SHELL_STARTERS: [RegExp, RegExp][] = [
  [/^(su|runuser|flock|script)$/, /^(-\w*c|--command)$/],
  [/^(npx|npm)$/, /^(-c|--call)$/],
];
const SSH_OPTION_WITH_VALUE = /^-\w*[BbcDEeFIiJLlmOoPpQRSWw]$/;

export const ARITHMETIC_FORM =
  "Arithmetic takes numbers only. Declare the value as `number`, or compare texts with `[ VALUE = … ]`.";
const SAFE_FORMS = {
  argument: `Pass it beside the code: \`sh -c 'echo "$1"' sh VALUE\`.`,
  direct: "Run the command directly, as in `echo VALUE`.",
  program: "Write the program's name out, or declare the names that it may be, as in `{ enum: [npm, yarn] }`.",
  remote: "Send it as input: `printf %s VALUE | ssh host 'value=$(cat); …'`.",
  script: 'Pass it as an argument, `sh -s -- VALUE`, and read `"$1"` in the script.',
  trap: `Put it in a variable first: \`file=VALUE; trap 'rm -f "$file"' EXIT\`.`,
  parallel: "Pass it after `:::`.",
};

const programOf = (word = "") => word.slice(word.lastIndexOf("/") + 1);
const positions = (from: number, to: number) => Array.from({ length: to - from }, (_, index) => from + index);

const evaluated = (by: string, code: number[], safeForm: string, more?: Partial<Evaluation>): Evaluation => ({
  kind: "evaluated",
  by,
  code,
  safeForm,
  ...more,
});

/** `words` are a command's name and arguments, without their quotes. */
export function invocationOf(words: string[]): Invocation {
  const invocation: Invocation = { program: 0, evaluations: [] };
  const { evaluations } = invocation;
  for (
    let wrapper = WRAPPERS.get(programOf(words[0]));
    wrapper;
    wrapper = WRAPPERS.get(programOf(words[invocation.program]))
  ) {
    const start = invocation.program;
    const name = programOf(words[start]);
    let next = firstOperand(words, start + 1, wrapper.takesValue) + (wrapper.operands ?? 0);
    while (/^\w+=/.test(words[next] ?? "")) next++;
    const options = words.slice(start + 1, next);
    const option = (pattern: RegExp) => options.findIndex((word) => pattern.test(word));

    if (name === "command" && option(/^-p?[vV]$/) !== -1) return invocation;
    if (name === "xargs") invocation.inputToken = /(?:^| )-[0prtx]*I ?(\S+)/.exec(options.join(" "))?.[1] ?? "";
    const split = name === "env" ? option(/^(-\w*S|--split-string)$/) : -1;
    if (split !== -1) evaluations.push(evaluated("env -S", [start + split + 2], SAFE_FORMS.direct));
    if (name === "sudo" && option(/^(-[EHn]*[is]|--login|--shell)$/) !== -1) {
      const readsInput = next >= words.length;
      evaluations.push(evaluated("sudo", positions(next, words.length), SAFE_FORMS.direct, { readsInput }));
    }
    invocation.program = next;
  }

  const { program } = invocation;
  const own = evaluationAt(words, program) ?? startedShell(words, program);
  evaluations.push({ kind: "program", by: "sh", code: [program], safeForm: SAFE_FORMS.program }, ...(own ? [own] : []));
  return invocation;
}

/** Any program may start `sh -c`, as `docker exec` and `find -exec` do. A word like `watch` may be anything. */
function startedShell(words: string[], program: number): Evaluation | undefined {
  if (INERT.test(programOf(words[program]))) return undefined;
  for (let index = program + 1; index < words.length; index++) {
    const evaluation = words[index + 1]?.startsWith("-") ? evaluationAt(words, index) : undefined;
    if (evaluation && / -\w+$/.test(evaluation.by)) return evaluation;
  }
  return undefined;
}

function evaluationAt(words: string[], start: number): Evaluation | undefined {
  const program = programOf(words[start]);
  const rest = () => positions(start + 1, words.length);
  switch (program) {
    case "eval":
    case "watch":
    case "alias":
      return evaluated(program, rest(), SAFE_FORMS.direct);
    case "trap":
      return evaluated(program, [start + (words[start + 1] === "--" ? 2 : 1)], SAFE_FORMS.trap);
    case "let":
      return evaluated(program, rest(), ARITHMETIC_FORM, { kind: "arithmetic" });
    case ".":
    case "source":
      return evaluated(program, [], SAFE_FORMS.direct, {
        file: start + 1,
        readsInput: words[start + 1] === "/dev/stdin",
      });
    case "parallel": {
      const end = words.findIndex((word, index) => index > start && /^::::?$/.test(word));
      return evaluated(program, end === -1 ? rest() : positions(start + 1, end), SAFE_FORMS.parallel);
    }
    case "ssh":
      return remoteShell(words, start);
    default:
      return SHELL.test(program) ? localShell(program, words, start) : codeOption(program, words, start);
  }
}

function localShell(program: string, words: string[], start: number): Evaluation {
  const operand = firstOperand(words, start + 1, /^([-+]\w*[oO]|--rcfile|--init-file)$/);
  const hasFlag = (letter: string) =>
    words.slice(start + 1, operand).some((word) => /^-\w+$/.test(word) && word.includes(letter));
  if (hasFlag("c")) return evaluated(`${program} -c`, [operand], SAFE_FORMS.argument, { passesArguments: true });
  const readsInput = hasFlag("s") || operand >= words.length || words[operand] === "/dev/stdin";
  return evaluated(program, [], SAFE_FORMS.script, readsInput ? { readsInput } : { file: operand });
}

function remoteShell(words: string[], start: number): Evaluation {
  const host = firstOperand(words, start + 1, SSH_OPTION_WITH_VALUE);
  const first = firstOperand(words, host + 1, SSH_OPTION_WITH_VALUE);
  const remote = words.slice(first).join(" ").trim();
  const readsInput =
    remote === "" || invocationOf(remote.split(/\s+/, 20)).evaluations.some((inner) => inner.readsInput);
  return evaluated("ssh", positions(first, words.length), SAFE_FORMS.remote, { readsInput });
}

function codeOption(program: string, words: string[], start: number): Evaluation | undefined {
  const interpreted = { kind: "interpreted" } as const;
  if (/^[gm]?awk$/.test(program) && !words.includes("-f"))
    return evaluated(program, [firstOperand(words, start + 1, /^-[Fv]$/)], "", interpreted);

  const interpreter = INTERPRETERS.find(([name]) => name.test(program));
  const flag = (interpreter ?? SHELL_STARTERS.find(([name]) => name.test(program)))?.[1];
  if (!flag) return undefined;
  const at = words.findIndex((word, index) => index > start && flag.test(word));
  if (at !== -1) return evaluated(`${program} ${words[at]}`, [at + 1], SAFE_FORMS.argument, interpreter && interpreted);
  const readsInput = interpreter && (words[start + 1] ?? "-") === "-";
  return readsInput ? evaluated(program, [], "", { ...interpreted, readsInput }) : undefined;
}

function firstOperand(words: string[], from: number, takesValue?: RegExp): number {
  let index = from;
  for (; /^[-+]/.test(words[index] ?? ""); index++) {
    if (words[index] === "--") return index + 1;
    if (takesValue?.test(words[index] ?? "")) index++;
  }
  return index;
}
