import { StepError } from "../errors.js";

/** What went wrong with a request, in the service's own words. */
export interface Trouble {
  /**
   * `refused`: not carried out, and never will be. `denied`: the same, because of the token.
   * `busy`: not carried out, but may be later. `broken`: nobody knows how far it got.
   */
  kind: "refused" | "denied" | "busy" | "broken";
  message: string;
  /** How long the service asks to be left alone, where it does not say so in `Retry-After`. */
  waitMs?: number;
}

/** What a status means by itself (RFC 9110). A 503 may come from a proxy whose server went on with the work. */
export function kindOfStatus(status: number): Trouble["kind"] {
  if (status === 401) return "denied";
  if (status === 408 || status === 429) return "busy";
  return status >= 300 && status < 500 ? "refused" : "broken";
}

export function serviceError({ kind, message, waitMs }: Trouble): StepError {
  const transient = kind === "busy" || kind === "broken";
  const wait = waitMs ? `\nThe service asks to wait ${Math.ceil(waitMs / 1000)} s.` : "";
  return new StepError(
    { name: "ServiceError", message: message + wait, reason: "worker_error", permanent: !transient },
    { transient, retryAfterMs: waitMs },
  );
}

export const refusal = (message: string): StepError => serviceError({ kind: "refused", message });

/** The same error, for a step that must not be repeated unasked. */
export function inDoubt({ failure, hints }: StepError): StepError {
  const message = `${failure.message}\nThe write may have been made, so a retry or a resume does not repeat it unasked.`;
  return failure.in_doubt
    ? new StepError(failure, hints)
    : new StepError({ ...failure, message, in_doubt: true }, hints);
}
