import type { Secrets } from "../secrets.js";
import { text as asText, mapStrings } from "../values.js";
import { Blobs } from "./blobs.js";
import type { Packed } from "./records.js";

export const LARGEST_INLINE = 16 * 1024;
export const OPEN = "\u27e6";
export const CLOSE = "\u27e7";
export const REFERENCE = /\u27e6([\w-]*):?([^\u27e7]*)\u27e7/g;
export const BLOB = /^\u27e6blob:(\w+)\u27e7$/;
/** How the reference begins that stands, as a whole string, for a secret as a number. */
export const NUMBER = `${OPEN}secret-number:`;

/** The value that the string `packed` stands for, given its `text` with the references resolved. */
export const valueOfString = (packed: string, text: string): string | number =>
  packed.startsWith(NUMBER) && !Number.isNaN(+text) ? +text : text;

/**
 * Turns values into what the journal may hold, and back. References stand in strings:
 * `⟦secret:NAME⟧`, `⟦run⟧` for the run's folder (which moves between CI jobs), `⟦blob:HASH⟧`,
 * and `⟦⟧` for `⟦` itself.
 */
export class Payloads {
  protected readonly blobs: Blobs;

  constructor(
    private readonly folder: string,
    private readonly secrets: Secrets,
    private readonly onSecret: (name: string) => void = () => {},
  ) {
    this.blobs = new Blobs(folder);
  }

  pack(value: unknown): Packed {
    const packed = mapStrings(value, this.#packString, this.hide, this.hideNumber);
    const isLarge = typeof packed === "object" && JSON.stringify(packed).length > LARGEST_INLINE;
    return isLarge ? this.store(packed) : packed;
  }

  unpack(packed: Packed): unknown {
    // Few values hold a reference, and copying the others would be a large part of a long resume.
    return asText(packed).includes(OPEN) ? mapStrings(packed, this.#unpackString, this.restore) : packed;
  }

  protected store(packed: Packed): string {
    return `${OPEN}blob:${this.blobs.store(packed)}${CLOSE}`;
  }

  #packString = (text: string): string => {
    const hidden = this.hide(text);
    return hidden.length > LARGEST_INLINE ? this.store(hidden) : hidden;
  };

  #unpackString = (text: string): unknown => {
    const blob = BLOB.exec(text)?.[1];
    return blob === undefined ? valueOfString(text, this.restore(text)) : this.unpack(this.blobs.load(blob));
  };

  protected hide = (text: string): string =>
    this.secrets.rewrite(
      text,
      ({ form, name }) => {
        this.onSecret(name);
        return `${OPEN}${form}:${name}${CLOSE}`;
      },
      (plain) => plain.replaceAll(OPEN, OPEN + CLOSE).replaceAll(this.folder, `${OPEN}run${CLOSE}`),
    );

  protected hideNumber = (number: number): Packed => {
    const name = this.secrets.nameOfNumber(number);
    if (!name) return number;
    this.onSecret(name);
    return NUMBER + name + CLOSE;
  };

  protected restore = (text: string): string =>
    text.replace(REFERENCE, (_, form: string, name: string) => {
      if (form === "") return OPEN;
      return form === "run" ? this.folder : this.secrets.reveal({ form, name });
    });
}
