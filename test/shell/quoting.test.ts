// Runs compiled commands in real shells, with values that would do harm as syntax.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the shell's.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { shellQuote } from "../../runtime-lib/shell-quote.js";
import { checkText, cli, errorsOf, fenced } from "../support/checking.js";
import { Project } from "../support/project.js";

const SHELLS = ["/bin/dash", "/bin/bash"].filter((shell) => fs.existsSync(shell));

/** A command and what it prints. `§` is the value. `$(…)` drops final line breaks, so a dot follows the value there. */
const CONTEXTS: [command: string, output: string][] = [
  ["printf '[%s]' §", "[§]"],
  ["printf '[%s]' a§b§", "[a§b§]"],
  ["printf '[%s]' '§'", "[§]"],
  ["printf '[%s]' 'a $x \"§\" \\§'", '[a $x "§" \\§]'],
  ["printf '[%s]' \"a '§' b\"", "[a '§' b]"],
  ["printf '[%s]' \"§\"'§'§", "[§§§]"],
  ["printf '[%s]' \"$(printf %s. §)\"", "[§.]"],
  ["printf '[%s]' \"$(printf %s. \"§\" '§')\"", "[§.§.]"],
  ["printf '[%s]' \"$(printf %s \"$(printf %s. '§')\")\"", "[§.]"],
  ["x=`printf %s. §`; printf '[%s]' \"$x\"", "[§.]"],
  ["x=`printf %s. '§' \"§\"`; printf '[%s]' \"$x\"", "[§.§.]"],
  ["printf '[%s]' \"`printf %s. § '§'`\"", "[§.§.]"],
  ['printf \'[%s]\' "`printf %s. \\"§\\"`"', "[§.]"],
  ["x=`y=\\`printf %s. '§'\\`; printf %s \"$y\"`; printf '[%s]' \"$x\"", "[§.]"],
  ["x=`printf %s. $§`; printf '[%s]' \"$x\"", "[$§.]"],
  ['x=`printf %s. "\\§"`; printf \'[%s]\' "$x"', "[\\§.]"],
  ["cat <<EOF\n'§' \"§\" $§ \\§\nEOF", "'§' \"§\" $§ \\§\n"],
  ["cat <<'EOF'\n$HOME `x` \\ $§ \\§ \\\nEOF", "$HOME `x` \\ $§ \\§ \\\n"],
  ['cat <<"E F"; cat <<\\G\n§\nE F\n$§\nG', "§\n$§\n"],
  ["cat <<-'EOF'\n\t§\n\tEOF", "§\n"],
  ["cat <<EOF\n$(printf %s. '§') ${u:-§} ${u:-'§'}\nEOF", "§. § '§'\n"],
  ["printf '[%s]' \"$(cat <<'EOF'\n$a §.\nEOF\n)\"", "[$a §.]"],
  ["x=`cat <<'EOF'\n$a §.\nEOF\n`; printf '[%s]' \"$x\"", "[$a §.]"],
  ["printf '[%s]' ${u:-§} ${u:-'§'} ${u:-\"§\"}", "[§][§][§]"],
  ['printf \'[%s]\' "${u:-§}" "${u:-"§"}" "${u:-\'§\'}"', "[§][§]['§']"],
  ["printf '[%s]' \"${u:-${w:-§}}\"", "[§]"],
  ["x=§z; printf '[%s]' \"${x#§}\" \"${x#'§'}\" ${x#§}", "[z][z][z]"],
  ["case § in §) printf same;; *) printf other;; esac", "same"],
  ["case other in §) printf glob;; *) printf literal;; esac", "literal"],
  ['printf \'[%s]\' $§ "$§" \\§ "\\§" \\\\§ \\$§', "[$§][$§][§][\\§][\\§][$§]"],
  ["x=a; printf '[%s]' $x§ \"$x§\"", "[a§][a§]"],
  ["printf a # §\nprintf b #'§", "ab"],
  ["printf '[%s]' \"$(printf a # §\n)\"", "[a]"],
  ["printf '[%s]' a#§", "[a#§]"],
  ['export x=§; y=§ sh -c \'printf "[%s]" "$x" "$y"\'', "[§][§]"],
  ["for x in § '§'; do printf '[%s]' \"$x\"; done", "[§][§]"],
  ["f() { printf '[%s]' §; }; f; (f) | cat", "[§][§]"],
  ["IFS=a; set -u; printf '[%s]' §", "[§]"],
  ["printf '[%s]' \uE0000\uE001 §", "[\uE0000\uE001][§]"],
];

const HOSTILE = [
  "",
  "two  words\tand a tab",
  'it\'s "quoted" \\ \\\\ \\n',
  "$(touch marker) `touch marker` ${x:=1} $HOME",
  "'; touch marker; '\"; touch marker; \"",
  "\nEOF\nWFC_END\ntouch marker\n\n",
  "*",
  "-n ~ {a,b} [a-z]? # } ) é🙂 \uE0000\uE001 {{ inputs.v }}",
];

async function compile(command: string, type = "string") {
  const text = fenced(cli("run", command.replaceAll("§", "{{ inputs.v }}")), `inputs: { v: ${type} }`);
  const { typed, diagnostics } = await checkText(text);
  expect(errorsOf(diagnostics)).toEqual([]);
  const [script] = [...(typed?.analyses.values() ?? [])].flatMap(({ scripts }) => [...scripts.values()]);
  if (!script) throw new Error("The command was not compiled.");
  return script;
}

type Script = Awaited<ReturnType<typeof compile>>;

/** Runs the script once for each value, and gives what each run printed. */
function run(project: Project, shell: string, script: Script, values: string[]): string[] {
  const runs = values.map((value) => {
    const assignments = script.values.map(
      ({ expression }, index) =>
        `wfc_${index + 1}=${shellQuote(expression.kind === "literal" ? String(expression.value) : value)}\n`,
    );
    return `(${assignments.join("")}eval ${shellQuote(script.source)}); printf '\\0'`;
  });
  const options = { cwd: project.dir, env: project.env, encoding: "utf8" } as const;
  const { stdout, stderr } = spawnSync(shell, ["-c", runs.join("\n")], options);
  expect(stderr).toBe("");
  expect(project.exists("marker")).toBe(false);
  return stdout.split("\0").slice(0, -1);
}

const unit = fc.constantFrom(..."'\"\\$`(){}[]*?!#&|;<>~ \t\na-=%é", "$(touch marker)", "EOF");
const VALUES = [...HOSTILE, ...fc.sample(fc.string({ unit, maxLength: 12 }), { numRuns: 8, seed: 3 })];

describe.each(SHELLS)("in %s, a value arrives byte for byte", (shell) => {
  test.each(CONTEXTS)("%s", async (command, output) => {
    const printed = run(new Project({ "a file": "" }), shell, await compile(command), VALUES);
    expect(printed).toEqual(VALUES.map((value) => output.replaceAll("§", () => value)));
  });

  test("a number takes part in arithmetic", async () => {
    const script = await compile('printf %s "$(( 2 * § - §))" $((1-§))', "integer");
    expect(run(new Project(), shell, script, ["21", "-3"])).toEqual(["21-20", "-34"]);
  });

  test("in any nesting of quotes and substitutions", async () => {
    const leaf = fc.constantFrom("§", "'§'", '"§"', "${u:-§}", '"${u:-§}"');
    const wrappers = [
      (word: string) => `"$(printf %s ${word})"`,
      (word: string) => `\${u:-${word}}`,
      (word: string) => `"$(x=${word}; printf %s "$x")"`,
      (word: string) => `"$(if true; then printf %s ${word}; fi | cat)"`,
    ];
    const project = new Project();
    const values = VALUES.map((value) => `${value}.`).slice(0, 10);
    await fc.assert(
      fc.asyncProperty(leaf, fc.array(fc.constantFrom(...wrappers), { maxLength: 4 }), async (inner, layers) => {
        const word = layers.reduce((wrapped, wrap) => wrap(wrapped), inner);
        expect(run(project, shell, await compile(`printf '[%s]' ${word}`), values)).toEqual(
          values.map((v) => `[${v}]`),
        );
      }),
      { seed: 7, numRuns: 15 },
    );
  });
});
