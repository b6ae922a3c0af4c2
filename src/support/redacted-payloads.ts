import { Payloads } from "../../runtime-lib/journal/payloads.js";
import { type SecretReference, Secrets } from "../../runtime-lib/secrets.js";

class NamedSecrets extends Secrets {
  override reveal({ name }: SecretReference): string {
    return `<secret ${name}>`;
  }
}

/** Reads the values of the run in `folder`, with the names of its secrets in place of their values. */
export const redactedPayloads = (folder: string): Payloads => new Payloads(folder, new NamedSecrets([], {}));
