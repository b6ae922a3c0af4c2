import type { Recorded } from "../runtime-lib/journal/history.js";
import { Payloads } from "../runtime-lib/journal/payloads.js";
import { readHistory } from "../runtime-lib/journal/runs.js";
import { type SecretReference, Secrets } from "../runtime-lib/secrets.js";

class NamedSecrets extends Secrets {
  override reveal({ name }: SecretReference): string {
    return `<secret ${name}>`;
  }
}

/** Reads a run without taking it, and with the names of its secrets in place of their values. */
export function readRedacted(folder: string): Recorded {
  const payloads = new Payloads(folder, new NamedSecrets([], {}));
  return { history: readHistory(folder), unpack: (packed) => payloads.unpack(packed) };
}
