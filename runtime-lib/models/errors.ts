import { APICallError } from "ai";
import { messageOf, StepError } from "../errors.js";
import { retryAfter } from "../http.js";
import { field } from "../values.js";
import type { Model } from "./model.js";

/** Turns what an SDK threw into a failure that says whether, and when, another attempt makes sense. */
export function providerError(error: unknown, model: Model): StepError {
  const call = apiCallOf(error);
  const status: unknown = call?.statusCode ?? field(error, "statusCode");
  const isBadKey = status === 401 || status === 403 || field(error, "name") === "GatewayAuthenticationError";
  // OpenAI reports an empty account as 429, like a rate limit.
  const isOutOfQuota = field(field(call?.data, "error"), "code") === "insufficient_quota";
  const transient = call ? call.isRetryable && !isOutOfQuota : false;
  const retryAfterMs = retryAfter(call?.responseHeaders ?? {});

  const lines = [`${model.name}: ${messageOf(call ?? error)}${typeof status === "number" ? ` (HTTP ${status})` : ""}`];
  if (isBadKey) lines.push(`The provider refused the key. Check ${model.keyVariable}.`);
  else if (call && status === undefined) lines.push(`Check the network, and ${model.urlVariable} if it is set.`);
  if (retryAfterMs) lines.push(`The provider asks to wait ${Math.ceil(retryAfterMs / 1000)} s.`);
  const permanent = isBadKey || (typeof status === "number" && status >= 400 && !transient);
  return new StepError(
    { name: "ModelError", message: lines.join("\n"), reason: "worker_error", permanent },
    { transient, retryAfterMs },
  );
}

/** The gateway wraps the error that has the response's headers. */
function apiCallOf(error: unknown): APICallError | undefined {
  if (APICallError.isInstance(error)) return error;
  return error instanceof Error && error.cause ? apiCallOf(error.cause) : undefined;
}
