// Values as the workflow has them: with the journal's references, and no way to resolve them.
import { CLOSE, OPEN, REFERENCE } from "../journal/payloads.js";
import { type SecretReference, Secrets } from "../secrets.js";
import { mapStrings } from "../values.js";

export const RUN_FOLDER = `${OPEN}run${CLOSE}`;

let runFolder = RUN_FOLDER;

/** Each workflow has this module to itself. */
export function setRunFolder(path: string): void {
  runFolder = String(escaped(path));
}

/** Only for looking at: another worker may find the folder elsewhere. */
export const withRunFolder = (packed: string): string => packed.replaceAll(RUN_FOLDER, () => runFolder);

export const referenceTo = (secret: string) => `${OPEN}secret:${secret}${CLOSE}`;

/** For a value from outside, in which nothing may pass for a reference. */
export const escaped = (value: unknown): unknown => mapStrings(value, (text) => text.replaceAll(OPEN, OPEN + CLOSE));

export class ReferencedSecrets extends Secrets {
  constructor() {
    super([], {});
  }

  override reveal({ name }: SecretReference): string {
    return `<secret ${name}>`;
  }

  override redact = (shown: string): string =>
    shown.replace(REFERENCE, (whole, form: string, name: string) =>
      form.startsWith("secret") ? `<secret ${name}>` : whole,
    );
}
