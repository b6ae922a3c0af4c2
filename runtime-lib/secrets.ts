import { Refusal } from "./errors.js";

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

/** The spellings in which a secret commonly travels. Each can be made again from the variable's value. */
const FORMS: Record<string, (value: string) => string> = {
  secret: (value) => value,
  "secret-trimmed": (value) => value.trim(),
  "secret-json": (value) => JSON.stringify(value).slice(1, -1),
  "secret-url": encodeURIComponent,
  "secret-base64": base64,
  "secret-base64-0": withinBase64(0),
  "secret-base64-1": withinBase64(1),
  "secret-base64-2": withinBase64(2),
};

const SPECIAL_IN_REGEXP = /[\\^$.*+?()[\]{}|]/g;

export interface SecretReference {
  form: string;
  name: string;
}

/** Finds the values of secret variables in text, and gives them back by name. */
export class Secrets {
  private readonly references = new Map<string, SecretReference>();
  private readonly pattern: RegExp | undefined;

  /** Where two of `names` hold one value, the earlier name stands for it. */
  constructor(
    names: readonly string[],
    private readonly variables: Record<string, string | undefined>,
  ) {
    for (const name of names) {
      for (const [form, spell] of Object.entries(FORMS)) {
        const spelling = spell(variables[name] ?? "");
        if (spelling.trim() && !this.references.has(spelling)) this.references.set(spelling, { form, name });
      }
    }
    // Longest first, so that a secret which contains another is replaced whole.
    const spellings = [...this.references.keys()].sort((a, b) => b.length - a.length);
    this.pattern =
      spellings.length > 0
        ? new RegExp(spellings.map((text) => text.replace(SPECIAL_IN_REGEXP, "\\$&")).join("|"), "g")
        : undefined;
  }

  /** Rewrites the secrets in `text` with `secret`, and the stretches between them with `plain`. */
  rewrite(text: string, secret: (reference: SecretReference) => string, plain = (part: string) => part): string {
    let result = "";
    let end = 0;
    for (const match of this.pattern ? text.matchAll(this.pattern) : []) {
      const reference = this.references.get(match[0]);
      if (reference) result += plain(text.slice(end, match.index)) + secret(reference);
      end = match.index + match[0].length;
    }
    return result + plain(text.slice(end));
  }

  /** Makes `text` fit to show. */
  redact = (text: string): string => this.rewrite(text, ({ name }) => `<secret ${name}>`);

  /** Refuses to go on without the secrets that a journal refers to. */
  assertSet(names: Iterable<string>): void {
    for (const name of names) this.reveal({ form: "secret", name });
  }

  reveal({ form, name }: SecretReference): string {
    const value = this.variables[name];
    if (!value) throw new Refusal(`This run used the secret ${name}, which is not set now. Set it to go on.`);
    return FORMS[form]?.(value) ?? value;
  }
}
