// Makes up well-typed workflows that use the whole language, nested freely.
import fc, { type Random } from "fast-check";
import { skill } from "./project.js";

type Kind = "string" | "number" | "boolean" | "list";

interface Read {
  code: string;
  kind: Kind;
  /** It may be absent, so it needs a guard or a default. */
  maybe?: boolean;
  /** A condition under which it is there. */
  guard?: string;
}

/** A step's declaration without its policy, and the paths into its result. */
interface Draft {
  head: string;
  keys: string[];
  fields: Read[];
  /** The declarations that follow it, and what they offer to later steps. */
  inner?: { text: string; reads: Read[] };
}

type Parent = "workflow" | "loop" | "parallel";

/** Words of JavaScript, of the emitted program and of its runtime, and names that meet once they are identifiers. */
const ODD_NAMES = `class constructor __proto__ toString run inputs item index result loop max text shell each meta main
  validators Outputs Arguments Outcome Promise Untyped a-b a_b aB await undefined step2 notRun default`.split(/\s+/);

const LITERALS: Record<Kind, string[]> = {
  string: ["'a'", "''", "'`$'", "const.word"],
  number: ["0", "2", "1.5", "const.count"],
  boolean: ["true", "false"],
  list: ["const.words"],
};

const read = (kind: Kind, code: string, maybe = false): Read => ({ kind, code, maybe });

const RECORD = `{ name: string, note?: string, constructor?: string, size: { type: [number, "null"] }, level: { enum: [low, high] }, tags: [string] }`;
const RECORD_JSON = { name: "n", size: null, level: "low", tags: ["t"] };
const RECORD_FIELDS = [
  read("string", ".name"),
  read("string", ".note", true),
  read("string", ".constructor", true),
  read("number", ".size", true),
  read("string", ".level"),
  read("list", ".tags"),
  read("string", ".tags[0]", true),
];

const under = (prefix: string, fields: Read[], maybe = false): Read[] =>
  fields.map((field) => ({ ...field, code: prefix + field.code, maybe: maybe || field.maybe }));

const FRONTMATTER = `
inputs:
  title: string
  note?: string
  flag: { type: boolean, default: true }
  limit?: integer
  record: ${RECORD}
  records: [${RECORD}]
  sparse: [{ type: [string, "null"] }]
  loose: any
const: { word: w, count: 2, words: [x, y] }
llm: { provider: openai, model: gpt-4o-mini }`;

const INPUT_READS = [
  read("string", "inputs.title"),
  read("string", "inputs.note", true),
  read("boolean", "inputs.flag"),
  read("number", "inputs.limit", true),
  read("string", "inputs.loose.deep.er", true),
  read("string", "inputs.sparse[0]", true),
  ...under("inputs.record", RECORD_FIELDS),
  ...under("inputs.records[1]", RECORD_FIELDS, true),
];

/** What any of the workflows needs to run. */
export const FIXTURES = {
  inputs: { title: "t", record: RECORD_JSON, records: [RECORD_JSON], sparse: [null, "s"], loose: 1 },
  modelAnswer: RECORD_JSON,
  files: {
    "record.json": JSON.stringify(RECORD_JSON),
    "callee.md": skill("inputs:\n  who: string\n  times?: number", 'output {\n  line: "hi {{ inputs.who }}"\n}'),
  },
};

class RandomWorkflow {
  private readonly names = new Set<string>();

  constructor(private readonly random: Random) {}

  markdown(): string {
    const { text, reads } = this.sequence(this.ids(2, 6), INPUT_READS, "workflow", 2);
    const all = [...INPUT_READS, ...reads];
    const uncertain = [...INPUT_READS, ...under("", reads, true)];
    const cleanup = `step ${this.id()} type=cli run_on=always {\n  command: "echo {{ run.error ?? ${this.expression("string", uncertain)} }}"\n}`;
    const outputs = [0, 1, 2, 3].map((index) => `  out${index}: ${this.value(this.kind(), all)}`);
    const optional = `  optional: ${this.pick(["inputs.note", "inputs.record.size", "inputs.record.constructor"])}`;
    return skill(FRONTMATTER, [text, this.chance(4) ? cleanup : "", "output {", ...outputs, optional, "}"].join("\n"));
  }

  private pick<T>(options: readonly T[]): T {
    return options[this.random.nextInt(0, options.length - 1)];
  }

  private chance(oneIn: number): boolean {
    return this.random.nextInt(1, oneIn) === 1;
  }

  private kind(): Kind {
    return this.pick(["string", "number", "boolean", "list"]);
  }

  private id(): string {
    const odd = this.pick(ODD_NAMES);
    const id = this.names.has(odd) ? `s${this.names.size}` : odd;
    this.names.add(id);
    return id;
  }

  private ids(least: number, most: number): string[] {
    return Array.from({ length: this.random.nextInt(least, most) }, () => this.id());
  }

  private value(kind: Kind, scope: Read[]): string {
    return `"{{ ${this.expression(kind, scope)} }}"`;
  }

  private expression(kind: Kind, scope: Read[], depth = 2): string {
    if (depth === 0 || this.chance(2)) return this.operand(kind, scope);
    const of = (inner: Kind) => this.expression(inner, scope, depth - 1);
    const common = [
      () => `(${of("boolean")} ? ${of(kind)} : ${of(kind)})`,
      () => `(${of(kind)} ${this.pick(kind === "list" ? ["??"] : ["or", "and", "??"])} ${of(kind)})`,
    ];
    const own = {
      boolean: [
        () => `(not ${of("boolean")})`,
        () => `(${of("number")} ${this.pick(["<", "<=", ">", ">=", "==", "!="])} ${of("number")})`,
        () => `(${of("string")} matches '^a')`,
        () => `(${this.pick(scope).code} ${this.pick(["==", "!="])} null)`,
      ],
      number: [() => `${of("list")}.length`, () => `${of("string")}.length`],
      string: [() => `(${of("list")}[0] ?? 'none')`],
      list: [],
    };
    return this.pick([...common, ...own[kind]])();
  }

  /** Recent reads are likelier, so that steps get read. */
  private operand(kind: Kind, scope: Read[]): string {
    const fallback = this.pick(LITERALS[kind]);
    const reads = scope.filter((candidate) => candidate.kind === kind);
    if (this.chance(6)) return fallback;
    const { code, maybe, guard } = this.pick(this.chance(2) ? reads.slice(-4) : reads);
    if (!maybe) return code;
    const guards = [`${code} != null`, ...(guard ? [guard] : [])];
    return this.pick([
      `(${code} ?? ${fallback})`,
      `(${code} or ${fallback})`,
      `(${this.pick(guards)} ? ${code} : ${fallback})`,
    ]);
  }

  /** Declares the steps `ids`, and gives what later steps can read of them. */
  private sequence(ids: string[], scope: Read[], parent: Parent, depth: number): { text: string; reads: Read[] } {
    const texts: string[] = [];
    const reads: Read[] = [];
    let hasJumped = false;
    for (const [position, id] of ids.entries()) {
      const needs = parent === "parallel" && position > 0 && this.chance(2) ? ids.slice(0, position) : undefined;
      const visible = parent === "parallel" && !needs ? scope : [...scope, ...reads];
      const target = () => this.pick([...ids.slice(position + 1), "end"]);
      if (parent !== "parallel" && this.chance(6)) {
        const otherwise = this.chance(5) ? "fail" : target();
        const next = ids[position + 1] ?? "end";
        texts.push(`branch ${id} {\n  if: ${this.value("boolean", visible)}\n  then: ${next}\n  else: ${otherwise}\n}`);
        reads.push(read("boolean", `steps.${id}.matched`, hasJumped));
        hasJumped = true;
        continue;
      }
      const jump = parent !== "parallel" && this.chance(5) ? `${this.pick(["next", "fallback"])}: ${target()}` : "";
      const step = this.step(id, visible, depth, [jump, needs ? `needs: [${needs.join(", ")}]` : ""], hasJumped);
      texts.push(step.text);
      reads.push(...step.reads);
      hasJumped ||= jump !== "";
    }
    return { text: texts.join("\n"), reads };
  }

  private step(id: string, scope: Read[], depth: number, flow: string[], mayBePassed: boolean) {
    const fanOut = this.chance(4) ? this.fanOut(scope) : undefined;
    const inside = fanOut ? [...scope.filter(({ code }) => !/^(item|index)/.test(code)), ...fanOut.reads] : scope;
    const { head, keys, fields, inner } =
      depth > 0 && this.chance(3) ? this.group(id, inside, depth, Boolean(fanOut)) : this.task(id, inside);
    const policy = [
      ...flow,
      this.chance(5) ? `skip_if: ${this.value("boolean", inside)}` : "",
      !flow[0] && this.chance(5) ? "allow_failure: true" : "",
    ].filter(Boolean);
    const checks = this.chance(6) ? [`verify: [{ if: "{{ ${this.expression("boolean", scope)} or true }}" }]`] : [];
    const maybe = mayBePassed || policy.some((key) => !/^(needs|next)/.test(key));
    const self = `steps.${id}`;
    const results = fanOut
      ? [
          read("number", `${self}.length`, maybe),
          read("number", `${self}.$failures.length`),
          ...under(`${self}[0]`, fields, true),
        ]
      : under(self, fields, maybe).map((result, index) => ({
          ...result,
          guard: fields[index].maybe ? undefined : `${self}.$status == 'success'`,
        }));
    const metadata = this.pick([
      read("string", `${self}.$status`),
      read("number", `${self}.$attempts`),
      read("string", `${self}.$error.message`, true),
      read("string", `${self}.$started_at`, maybe),
      read("string", `${self}.$result_path`, maybe),
    ]);
    const body = [...keys, ...(fanOut?.keys ?? []), ...policy, ...checks].map((key) => `  ${key}\n`).join("");
    return {
      text: `${head} {\n${body}}\n${inner?.text ?? ""}`,
      reads: [metadata, ...under("", inner?.reads ?? [], maybe), ...results],
    };
  }

  private fanOut(scope: Read[]): { keys: string[]; reads: Read[] } {
    const [items, reads] = this.pick<[string, Read[]]>([
      [this.value("list", scope), [read("string", "item")]],
      ["inputs.records", under("item", RECORD_FIELDS)],
      ["inputs.sparse", [read("string", "item", true)]],
    ]);
    const keys = [`each: ${items}`, ...(this.chance(3) ? ['key: "k{{ index }}"', "concurrency: 2"] : [])];
    return { keys, reads: [read("number", "index"), ...reads] };
  }

  private group(id: string, scope: Read[], depth: number, isFannedOut: boolean): Draft {
    const ids = this.ids(1, 3);
    const steps = `steps: [${ids.join(", ")}]`;
    if (isFannedOut) {
      const { text, reads } = this.sequence(ids, scope, "loop", depth - 1);
      const own = reads.filter(({ code }) => ids.includes(code.split(/[.[]/)[1]) && !code.includes("$"));
      const fields = own.map(({ kind, code }) => read(kind, code.slice("steps".length), true));
      return { head: `loop ${id}`, keys: [steps], fields, inner: { text, reads: [] } };
    }
    if (this.chance(2)) {
      const inner = this.sequence(ids, scope, "parallel", depth - 1);
      return { head: `parallel ${id}`, keys: [steps], fields: [read("list", ".step_ids")], inner };
    }
    const previous = [read("string", `steps.${ids.at(-1)}.$error.name`, true), read("number", "index")];
    const { text, reads } = this.sequence(ids, [...scope, ...previous], "loop", depth - 1);
    const uncertain = reads.map(({ kind, code }) => read(kind, code, true));
    const condition = `${this.pick(["until", "while"])}: ${this.value("boolean", [...scope, ...uncertain])}`;
    const keys = [steps, condition, "max: 2", "on_max: continue"];
    return { head: `loop ${id}`, keys, fields: [read("number", ".iterations")], inner: { text, reads: uncertain } };
  }

  private task(id: string, scope: Read[]): Draft {
    const of = (kind: Kind) => this.value(kind, scope);
    const text = () => `"is {{ ${this.expression(this.kind(), scope)} }}"`;
    const forms: (() => [type: string, keys: string[], fields: Read[]])[] = [
      () => [
        "cli",
        [`command: ${text().replace("is", "echo")}`],
        [read("string", ".stdout"), read("number", ".exit_code")],
      ],
      () => ["cli", ['command: "cat record.json"', "parse: json", `out: ${RECORD}`], RECORD_FIELDS],
      () => [
        "cli",
        ['command: "cat"', `stdin: ${text()}`, `env: { A: ${of("number")} }`, "parse: lines"],
        [read("list", "")],
      ],
      () => ["llm", [`prompt: ${text()}`, `input: ${of("list")}`, `schema: ${RECORD}`], RECORD_FIELDS],
      () => ["tool", ["tool: file.exists", `with: { path: ${of("string")} }`], [read("boolean", ".exists")]],
      () => [
        "tool",
        [
          "tool: util.complete",
          `with: { "a b": 1, yes: ${of("boolean")}, note: inputs.note, both: [${of("string")}, inputs.note] }`,
        ],
        [read("boolean", ".yes"), read("string", ".note", true), read("string", ".both[1]", true)],
      ],
      () => ["transform", [`input: ${of("list")}`, 'expr: "input.length"', "out: number"], [read("number", "")]],
      () => ["transform", [`input: ${of("string")}`, 'expr: "{ parts: input.split(`,`) }"'], [read("list", ".parts")]],
      () => ["human_input", [`prompt: ${text()}`, "choices: [go, stop]", "default: go"], [read("string", ".answer")]],
      () => [
        "call",
        ["workflow: ./callee.md", `with: { who: ${of("string")}, times: inputs.limit }`],
        [read("string", ".line")],
      ],
    ];
    const [type, keys, fields] = this.pick(forms)();
    return { head: `step ${id} type=${type}`, keys, fields };
  }
}

class Workflows extends fc.Arbitrary<string> {
  generate = (random: fc.Random) => new fc.Value(new RandomWorkflow(random).markdown(), undefined);
  canShrinkWithoutContext = (_: unknown): _ is string => false;
  shrink = () => fc.Stream.nil<fc.Value<string>>();
}

export const randomWorkflows = (seed: number, numRuns: number) => fc.sample(new Workflows(), { seed, numRuns });
