// Follows values to the places where a shell would run them: directly, or by variables, pipes, functions and files.
import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from "unbash";
import { type Entry, type Expression, someTerm } from "../ir/expressions.js";
import { LIMITS, LimitExceeded } from "../support/limits.js";
import { ARITHMETIC_FORM, type Evaluation, type Invocation, invocationOf } from "./evaluators.js";
import type { Hazard } from "./hazards.js";
import { isOneMark, type MarkedCommand, marksIn } from "./marks.js";

/** What a step gives its command besides placeholders. */
export interface Supplied {
  env?: Entry[];
  stdin?: Expression;
}

/** The values that may be part of a word, a variable or a stream. */
type Values = readonly Expression[];

/** A word of a command, without its quotes. */
interface Argument {
  text: string;
  values: Values;
}

const COMPARES_NUMBERS = /^-(eq|ne|lt|le|gt|ge)$/;
const PRINTS_ARGUMENTS = /^(echo|printf)$/;
/** Nothing of their input is in their output. */
const SUMS_UP = /^(wc|cksum|md5sum|sha\d*sum)$/;
/** Unless they are given a file, these read whatever input is around. */
const FILTERS = /^(cat|head|tail|tr|sed|awk|cut|grep|sort|uniq|tee|jq|base64)$/;
const FILE_NAME = /^[\w./$-]*\w\.\w+$/;
const ONE_EXPANSION = /^\$([\w@*]+|\{[\w@*]+\}|\(.*\))$|^`.*`$/s;

const merge = (...lists: Values[]): Values => [...new Set(lists.flat())];
const isData = (value: Expression) => someTerm(value, (term) => term.kind !== "literal" && term.kind !== "template");

/** The author's explicit choice to run what the caller gives. */
export function isTrustedAsCode(value: Expression): boolean {
  if (value.kind !== "member") return value.kind === "literal";
  return value.object.kind === "variable"
    ? value.object.name === "inputs" || value.object.name === "const"
    : isTrustedAsCode(value.object);
}

export function findEvaluations(script: SyntaxNode, marked: MarkedCommand, { env = [], stdin }: Supplied): Hazard[] {
  const tracer = new Tracer(marked, stdin);
  for (const { key, value } of env) tracer.assign(key.text, [value].filter(isData));
  tracer.run(script, stdin ? [stdin].filter(isData) : []);
  tracer.runTraps();
  return tracer.hazards;
}

/** Goes through a script as a shell would, with sets of values in place of texts, and takes every branch. */
class Tracer {
  readonly hazards: Hazard[] = [];
  private readonly variables = new Map<string, Values>();
  private readonly files = new Map<string, Values>();
  private readonly functions = new Map<string, SyntaxNode>();
  /** `$0`, `$1` and so on. */
  private parameters: Values[] = [];
  private readonly entered = new Set<SyntaxNode | string>();
  /** Commands whose input is meant for them, as opposed to the step's or a loop's, which `date` would not read. */
  private readonly fed = new Set<SyntaxNode>();
  private readonly traps: string[] = [];
  private calls = 0;

  constructor(
    private readonly marked: MarkedCommand,
    private readonly stdin: Expression | undefined,
  ) {}

  assign(name: string, values: Values): void {
    this.variables.set(name, merge(this.variables.get(name) ?? [], values));
  }

  /** They see the variables as the script leaves them. */
  runTraps(): void {
    for (const code of this.traps.splice(0)) this.call(code, this.parameters, []);
  }

  /** Gives what a command prints, or what a word expands to. */
  run(node: SyntaxNode, input: Values): Values {
    switch (node.type) {
      case "Command":
        if (node.redirects.some(({ operator }) => operator.startsWith("<"))) this.fed.add(node);
        return this.redirected(node.redirects, input, (own) => this.command(node, own));
      case "Redirected":
        return this.redirected(node.redirects, input, (own) => this.run(node.command, own));
      case "Pipeline":
        for (const command of node.commands.slice(1)) this.fed.add(command);
        return node.commands.reduce((flowing, command) => this.run(command, flowing), input);
      case "Function":
        this.functions.set(node.name.value, node.body);
        this.call(node.body, [], []);
        return [];
      case "For":
        this.assign(node.name.value, node.wordlist?.flatMap((word) => this.run(word, input)) ?? this.read("@"));
        return this.run(node.body, input);
      case "Assignment":
        this.assign(node.name, this.run(node.value, input));
        return this.read(node.name);
      case "SimpleExpansion":
        return this.read(node.text.slice(1));
      case "ParameterExpansion":
        return node.prefix === "#" ? [] : merge(this.read(node.parameter), this.parts(node, input));
      case "ArithmeticExpansion":
        this.parts(node, input);
        return [];
      case "ArithmeticWord":
        this.reportArithmetic("$((…))", node.parts ? this.parts(node, input) : this.read(node.value.replace("$", "")));
        return [];
      case "ArithmeticCommandExpansion":
        this.reportArithmetic("$((…))", this.parts(node, input));
        return [];
      case "TestBinary": {
        const values = this.parts(node, input);
        if (COMPARES_NUMBERS.test(node.operator)) this.reportArithmetic(`[[ ${node.operator} ]]`, values);
        return [];
      }
      default:
        return this.parts(node, input);
    }
  }

  private parts(node: SyntaxNode, input: Values): Values {
    const found: Values[] = [];
    forEachChild(node, (child) => void found.push(this.run(child, input)));
    if (found.length > 0 || !("text" in node)) return merge(...found);
    return marksIn(node.text)
      .flatMap((mark) => this.marked.values[mark] ?? [])
      .filter(isData);
  }

  private read(name: string): Values {
    if (name === "@" || name === "*") return merge(...this.parameters.slice(1));
    return (/^\d+$/.test(name) ? this.parameters[Number(name)] : this.variables.get(name)) ?? [];
  }

  private redirected(redirects: readonly Redirection[], input: Values, run: (input: Values) => Values): Values {
    let own = input;
    let outputFile: string | undefined;
    for (const redirect of redirects) {
      const values = this.run(redirect, input);
      if (redirect.type !== "Redirect") own = values;
      else if (redirect.operator === "<") own = this.contentOf(redirect.target?.value);
      else if (/^>[>|]?$/.test(redirect.operator) && !redirect.descriptor) outputFile = redirect.target?.value;
    }
    const output = run(own);
    if (outputFile === undefined) return output;
    this.write(outputFile, output);
    return [];
  }

  private contentOf(path = ""): Values {
    return this.files.get(path.replace(/^\.\//, "")) ?? [];
  }

  private write(path: string, values: Values): void {
    this.files.set(path.replace(/^\.\//, ""), merge(this.contentOf(path), values));
  }

  private command(command: Command, input: Values): Values {
    for (const part of command.prefix) if (part.type === "Assignment") this.run(part, input);
    if (!command.name) return [];
    const words = [command.name, ...command.args].map(
      (node): Argument => ({ text: node.type === "Word" ? node.value : node.text, values: this.run(node, input) }),
    );
    const invocation = invocationOf(words.map(({ text }) => text));
    for (const { text, values } of words.slice(0, invocation.program)) {
      if (/^\w+=/.test(text)) this.assign(text.slice(0, text.indexOf("=")), values);
    }
    const given = withInput(words, invocation, input);
    const document = command.redirects.findLast((redirect) => redirect.type === "HereDoc");
    const printed = invocation.evaluations.map((evaluation) =>
      this.evaluate(evaluation, given, invocation.inputToken === undefined ? input : [], document?.body?.text),
    );
    const [program, ...args] = given.slice(invocation.program);
    return merge(this.output(program?.text ?? "", args, input, this.fed.has(command)), ...printed);
  }

  private output(program: string, args: Argument[], input: Values, isFed: boolean): Values {
    const body = this.functions.get(program);
    const values = args.map((argument) => argument.values);
    if (body) return this.call(body, [[], ...values], input);
    if (program === "set" && args[0]?.text === "--") this.parameters = values;
    for (const { text } of args) {
      if (program === "read") this.assign(text, input);
      if (program === "tee") this.write(text, input);
    }
    if (SUMS_UP.test(program) || (program === "grep" && args.some(({ text }) => /^-\w*c/.test(text)))) return [];
    if (PRINTS_ARGUMENTS.test(program)) return merge(...values);
    const readsInput = isFed || (FILTERS.test(program) && !args.some(({ text }) => FILE_NAME.test(text)));
    return merge(readsInput ? input : [], ...args.map(({ text }) => this.contentOf(text)));
  }

  /** Gives what the code prints. `document` is the here-document that the command reads. */
  private evaluate(evaluation: Evaluation, words: Argument[], input: Values, document?: string): Values {
    const { kind, code, file, readsInput } = evaluation;
    const pieces = code.flatMap((position) => words[position] ?? []);
    const [first] = pieces;
    const values = merge(...pieces.map((piece) => piece.values));
    const isWhole = first && pieces.length === 1 && (isOneMark(first.text) || ONE_EXPANSION.test(first.text));
    // In `./scripts/VALUE.sh`, the author has said what can run.
    if (kind === "program" && !isWhole) this.report({ ...evaluation, ...RUNNING_A_FILE }, this.contentOf(first?.text));
    else if (kind === "arithmetic" || !isWhole || !values.every(isTrustedAsCode)) this.report(evaluation, values);

    const script = words[file ?? -1];
    if (script) this.report(evaluation, script.text.startsWith("<(") ? script.values : this.contentOf(script.text));
    if (readsInput)
      this.report(
        evaluation,
        input.filter((value) => value !== this.stdin || !isTrustedAsCode(value)),
      );

    // Code that holds no value may still evaluate its variables and arguments.
    if (values.length > 0 || kind !== "evaluated") return [];
    if (readsInput) {
      const dashes = words.findIndex(({ text }) => text === "--" || text === "-s");
      const parameters = words.slice(words[dashes + 1]?.text === "--" ? dashes + 1 : dashes).map((word) => word.values);
      return document && input.length === 0 ? this.call(document, dashes < 0 ? [] : parameters, []) : [];
    }
    const source = pieces.map(({ text }) => text).join(" ");
    if (evaluation.by === "trap") {
      this.traps.push(source);
      return [];
    }
    const parameters = words.slice((code[0] ?? 0) + 1).map((word) => word.values);
    return this.call(
      source,
      evaluation.passesArguments ? parameters : evaluation.by === "eval" ? this.parameters : [],
      input,
    );
  }

  private call(code: SyntaxNode | string, parameters: Values[], input: Values): Values {
    if (this.entered.has(code)) return [];
    if (++this.calls > LIMITS.shellCalls || this.entered.size > LIMITS.nesting) throw new LimitExceeded();
    const outer = this.parameters;
    this.parameters = parameters;
    this.entered.add(code);
    const output = this.run(typeof code === "string" ? parse(code) : code, input);
    this.entered.delete(code);
    this.parameters = outer;
    return output;
  }

  private reportArithmetic(by: string, values: Values): void {
    this.report({ kind: "arithmetic", by, safeForm: ARITHMETIC_FORM }, values);
  }

  private report({ kind, by, safeForm }: Pick<Evaluation, "kind" | "by" | "safeForm">, values: Values): void {
    for (const value of values) {
      if (kind === "interpreted") this.hazards.push({ kind, value, by: by.split(" ")[0] ?? by });
      else this.hazards.push({ kind, value, by: `\`${by}\``, safeForm });
    }
  }
}

const RUNNING_A_FILE = {
  kind: "evaluated",
  safeForm: 'Keep it out of the script\'s file. Pass it as an argument, and read `"$1"` there.',
} as const;

/** The words as `xargs` completes them from its input. */
function withInput(words: Argument[], { inputToken, program }: Invocation, input: Values): Argument[] {
  if (inputToken === undefined) return words;
  if (inputToken === "") return [...words, ...(program < words.length ? [{ text: "$@", values: input }] : [])];
  return words.map((word) => (word.text.includes(inputToken) ? { ...word, values: merge(word.values, input) } : word));
}
