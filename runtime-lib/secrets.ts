import { Refusal } from "./errors.js";
import { mapStrings } from "./values.js";

/** Nothing for a short value, whose few characters would turn up by chance. */
const base64 = (value: string) => (value.length < 8 ? "" : Buffer.from(value).toString("base64"));

/**
 * The characters that the value alone decides, in the base64 of a longer text such as `user:value`.
 * Each group of four stands for three bytes, and the value may begin at any of the three.
 */
const withinBase64 = (offset: number) => (value: string) =>
  base64(value) &&
  base64(" ".repeat(offset) + value)
    .replace(/.=+/, "")
    .slice(offset && offset + 1);

/** The value once it has been a number, which drops zeros and rounds. Nothing for one as small as a count. */
const digits = (value: string | number) => (/\d{4}/.test(`${+value}`) ? `${+value}` : "");

/** The spellings in which a secret commonly travels. Each can be made again from the variable's value. */
const FORMS: Record<string, (value: string) => string> = {
  secret: (value) => value,
  "secret-trimmed": (value) => value.trim(),
  "secret-digits": digits,
  "secret-url": encodeURIComponent,
  "secret-base64": base64,
  "secret-base64-0": withinBase64(0),
  "secret-base64-1": withinBase64(1),
  "secret-base64-2": withinBase64(2),
};

const RECOGNISED = [...Object.keys(FORMS), "secret-json", "secret-trimmed-json", "secret-json-json"];

/** Any form may have `-json` after it for each time that it was escaped, or `_FROM_TO` for a slice of it. */
function spell(form: string, value: string): string {
  if (form.endsWith("-json")) return JSON.stringify(spell(form.slice(0, -5), value)).slice(1, -1);
  const [whole = "", from = 0, to] = form.split("_");
  return (FORMS[whole]?.(value) ?? value).slice(+from, to ? +to : undefined);
}

/** What stands between two lines of base64, which may be indented, or escaped within JSON. */
const GAPS = /(\s|\\[rn])/g;
/** Encoders wrap at 60, 64 or 76. The gap comes first, since most places in a text are none. */
const WRAPPED = /[\s\\](?<=[\w+/]{60}.)/s;

const SPECIAL_IN_REGEXP = /[\\^$.*+?()[\]{}|]/g;

export interface SecretReference {
  form: string;
  name: string;
}

type Rewrite<Part> = (part: Part) => string;

/** Finds the values of secret variables in text, and gives them back by name. */
export class Secrets {
  readonly #references = new Map<string, SecretReference>();
  readonly #pattern: RegExp | undefined;

  /** Where two of `names` hold one value, the earlier name stands for it. */
  constructor(
    names: readonly string[],
    private readonly variables: Record<string, string | undefined>,
  ) {
    for (const name of names) {
      for (const form of RECOGNISED) {
        const spelling = spell(form, variables[name] ?? "");
        if (spelling.trim() && !this.#references.has(spelling)) this.#references.set(spelling, { form, name });
      }
    }
    // Longest first, so that a secret which contains another is replaced whole.
    const spellings = [...this.#references.keys()].sort((a, b) => b.length - a.length);
    this.#pattern =
      spellings.length > 0
        ? new RegExp(spellings.map((text) => text.replace(SPECIAL_IN_REGEXP, "\\$&")).join("|"), "g")
        : undefined;
  }

  /** Rewrites the secrets in `text` with `secret`, and the stretches between them with `plain`. */
  rewrite(text: string, secret: Rewrite<SecretReference>, plain: Rewrite<string> = (part) => part): string {
    const pattern = this.#pattern;
    if (!pattern) return plain(text);
    const between = WRAPPED.test(text) ? (part: string) => this.#rewriteWrapped(part, pattern, secret, plain) : plain;
    let result = "";
    let end = 0;
    for (const match of text.matchAll(pattern)) {
      const reference = this.#references.get(match[0]);
      if (reference) result += between(text.slice(end, match.index)) + secret(reference);
      end = match.index + match[0].length;
    }
    return result + between(text.slice(end));
  }

  /** Finds secrets in base64 that go on over gaps. Each line's slice is rewritten by itself, so the gaps stay. */
  #rewriteWrapped(text: string, pattern: RegExp, secret: Rewrite<SecretReference>, plain: Rewrite<string>) {
    const outsideGaps = /(?!\\[rn])\S(?<!\\[rn])/g;
    let passed = 0;
    /** Reads on to a position in the text without its gaps. */
    const upTo = (position: number) => {
      const start = outsideGaps.lastIndex;
      for (; passed < position; passed++) outsideGaps.test(text);
      return text.slice(start, outsideGaps.lastIndex);
    };
    let result = "";
    for (const { 0: spelling, index } of text.replace(GAPS, "").matchAll(pattern)) {
      const reference = this.#references.get(spelling);
      if (!reference?.form.includes("base64")) continue;
      result += plain(upTo(index));
      let to = 0;
      for (const piece of upTo(index + spelling.length).split(GAPS)) {
        if (!/^[\w+/=]/.test(piece)) result += piece;
        else {
          const from = to;
          to += piece.length;
          // The last slice has no end, so that a longer value can take the secret's place.
          result += secret({ ...reference, form: `${reference.form}_${from}_${to < spelling.length ? to : ""}` });
        }
      }
    }
    return result + plain(text.slice(outsideGaps.lastIndex));
  }

  /** The variable whose value `number` is, as after `Number(pin)`. */
  nameOfNumber = (number: number): string | undefined => this.#pattern && this.#references.get(digits(number))?.name;

  /** Makes `text` fit to show. */
  redact = (text: string): string => this.rewrite(text, ({ name }) => `<secret ${name}>`);

  /** Makes a copy of a JSON value that is fit to show. */
  redactValue = (value: unknown): unknown =>
    mapStrings(value, this.redact, this.redact, (number) =>
      this.nameOfNumber(number) ? this.redact(`${number}`) : number,
    );

  /** Refuses to go on without the secrets that a journal refers to. */
  assertSet(names: Iterable<string>): void {
    for (const name of names) this.reveal({ form: "secret", name });
  }

  reveal({ form, name }: SecretReference): string {
    const value = this.variables[name];
    if (!value) throw new Refusal(`This run used the secret ${name}, which is not set now. Set it to go on.`);
    return spell(form, value);
  }
}
