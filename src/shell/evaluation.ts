// Follows values to the places where a shell would run them: directly, through variables, or through a pipe.
import { type Command, forEachChild, parse, type SyntaxNode, type Word } from "unbash";
import { type Entry, type Expression, someTerm } from "../ir/expressions.js";
import { ARITHMETIC_FORM, type Evaluation, evaluationsIn } from "./evaluators.js";
import type { Hazard } from "./hazards.js";
import { isOneMark, type MarkedCommand, marksIn } from "./marks.js";

/** What a step gives its command besides placeholders. */
export interface Supplied {
  env?: Entry[];
  stdin?: Expression;
}

/** The author's explicit choice to run what the caller gives. */
export function isTrustedAsCode(value: Expression): boolean {
  if (value.kind !== "member") return value.kind === "literal";
  return value.object.kind === "variable"
    ? value.object.name === "inputs" || value.object.name === "const"
    : isTrustedAsCode(value.object);
}

const COMPARES_NUMBERS = /^-(eq|ne|lt|le|gt|ge)$/;
/** These pass on what they are given, so their arguments are as good as their output. */
const PASSES_ARGUMENTS = /^(echo|printf)$/;

export function findEvaluations(script: SyntaxNode, marked: MarkedCommand, { env = [], stdin }: Supplied): Hazard[] {
  const hazards: Hazard[] = [];
  const isData = (value: Expression) => someTerm(value, (term) => term.kind !== "literal" && term.kind !== "template");
  /** The values that each variable may hold. */
  const held = new Map(env.map(({ key, value }) => [key.text, [value].filter(isData)]));
  const marks = (text: string) =>
    marksIn(text)
      .flatMap((mark) => marked.values[mark] ?? [])
      .filter(isData);

  /** The values that end up in what `node` expands to. */
  function valuesIn(node: SyntaxNode): Expression[] {
    if (node.type === "SimpleExpansion") return held.get(node.text.slice(1)) ?? [];
    if (node.type === "ArithmeticExpansion" || (node.type === "ParameterExpansion" && node.prefix === "#")) return [];
    if (node.type === "Command") return outputOf(node);
    const found = node.type === "ParameterExpansion" ? [...(held.get(node.parameter) ?? [])] : [];
    let isLeaf = true;
    forEachChild(node, (child) => {
      isLeaf = false;
      found.push(...valuesIn(child));
    });
    return isLeaf && "text" in node ? [...found, ...marks(node.text)] : found;
  }

  /** The values that a command may write out again. */
  function outputOf(command: Command): Expression[] {
    const passed = PASSES_ARGUMENTS.test(command.name?.value ?? "") ? command.args.flatMap(valuesIn) : [];
    return [...passed, ...redirectedInto(command)];
  }

  function redirectedInto({ redirects }: Command): Expression[] {
    return redirects.flatMap((redirect) => (redirect.type === "Redirect" ? [] : valuesIn(redirect)));
  }

  function report({ kind, by, safeForm }: Omit<Evaluation, "code">, values: Expression[]): void {
    for (const value of new Set(values))
      hazards.push(
        kind === "interpreted"
          ? { kind, value, by: by.split(" ")[0] ?? by }
          : { kind, value, by: `\`${by}\``, safeForm },
      );
  }

  function inspectCommand(command: Command, piped: Expression[]): void {
    const nodes = [...(command.name ? [command.name] : []), ...command.args];
    const words = nodes.map((node) => (node.type === "Word" ? node.value : node.text));
    const input = [...piped, ...redirectedInto(command)];
    if (words[0] === "read") for (const name of words.slice(1)) held.set(name, input);
    for (const evaluation of evaluationsIn(words)) {
      const isWhole = evaluation.code.length === 1 && evaluation.kind !== "arithmetic";
      for (const index of evaluation.code) {
        const [node, word = ""] = [nodes[index], words[index]];
        const values = node ? valuesIn(node) : [];
        const isAlone = isOneMark(word) || /^\$(\w+|\{\w+\})$/.test(word);
        if (!(isWhole && isAlone && values.every(isTrustedAsCode))) report(evaluation, values);
        // `xargs -I{}` pastes its input into the code.
        const token = words.includes("xargs")
          ? /(?:^| )-I ?(\S+)/.exec(words.slice(0, index).join(" "))?.[1]
          : undefined;
        if (token && word.includes(token)) report(evaluation, input);
        if (evaluation.by.endsWith("sh -c")) inspectNested(word, nodes.slice(index + 1).map(valuesIn));
      }
      if (evaluation.readsInput)
        report(
          evaluation,
          input.filter((value) => !(value === stdin && isTrustedAsCode(value))),
        );
    }
  }

  /** The code of `sh -c` may in turn evaluate its own arguments. */
  function inspectNested(code: string, args: Expression[][]): void {
    if (marksIn(code).length > 0 || args.every((values) => values.length === 0)) return;
    for (const [position, values] of args.entries()) held.set(String(position), values);
    for (const name of ["@", "*"]) held.set(name, args.slice(1).flat());
    visit(parse(code), []);
    for (const name of [...args.keys(), "@", "*"]) held.delete(String(name));
  }

  function inspectArithmetic(by: string, text: string): void {
    const names = text.match(/[A-Za-z_]\w*/g) ?? [];
    report(
      { kind: "arithmetic", by, safeForm: ARITHMETIC_FORM },
      names.flatMap((name) => held.get(name) ?? []),
    );
  }

  function visit(node: SyntaxNode, piped: Expression[]): void {
    if (node.type === "Pipeline") {
      let flowing = piped;
      for (const command of node.commands) {
        visit(command, flowing);
        flowing = [...flowing, ...valuesIn(command)];
      }
      return;
    }
    if (node.type === "Assignment") held.set(node.name, [...(held.get(node.name) ?? []), ...valuesIn(node.value)]);
    if (node.type === "For") held.set(node.name.value, (node.wordlist ?? []).flatMap(valuesIn));
    if (node.type === "ArithmeticWord" && !node.parts?.some((part) => part.type === "CommandExpansion"))
      inspectArithmetic("$((…))", node.value.replace(/\$\{#\w+\}/g, ""));
    if (node.type === "TestBinary" && COMPARES_NUMBERS.test(node.operator)) {
      report(
        { kind: "arithmetic", by: `[[ ${node.operator} ]]`, safeForm: ARITHMETIC_FORM },
        [node.left, node.right].flatMap((side: Word) => valuesIn(side)),
      );
    }
    forEachChild(node, (child) => visit(child, piped));
    if (node.type === "Command") inspectCommand(node, piped);
  }

  visit(script, stdin ? [stdin].filter(isData) : []);
  return hazards;
}
