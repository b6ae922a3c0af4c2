import { codeOf, messageOf, StepError } from "../errors.js";
import { toolError } from "../extensions/foreign-tools.js";
import { inDoubt } from "../services/trouble.js";
import type { Link, McpServer } from "./server.js";

/** The SDK gives both an HTTP status and a JSON-RPC error as `code`. JSON-RPC's own are negative. */
export function httpStatusOf(error: unknown): number | undefined {
  const code = codeOf(error);
  return typeof code === "number" && messageOf(error).startsWith("Streamable HTTP error") ? code : undefined;
}

/** The server did not come up. No tool has been called, so another attempt is safe. */
export function connectionError(server: McpServer, link: Link | undefined, error: unknown): StepError {
  const message = link?.ending
    ? `The MCP server ${server.name} ${link.ending}`
    : `Cannot connect to the MCP server ${server.name}: ${reasonOf(error)}`;
  const permanent = error instanceof StepError ? error.failure.permanent : isRefusal(error);
  return toolError(message, { transient: !permanent, permanent });
}

export function callError(name: string, server: McpServer, link: Link, error: unknown, isRepeatable: boolean) {
  const status = httpStatusOf(error) ?? 0;
  const wasTurnedAway = status === 429 || codeOf(error) === "ECONNREFUSED";
  // Node's network errors have a code in letters.
  const isOutage = link.ending !== undefined || status >= 500 || typeof codeOf(error) === "string";
  const reason = link.ending ? `the server ${server.name} ${link.ending}` : reasonOf(error);
  const failed = toolError(`${name} failed: ${reason}`, {
    transient: wasTurnedAway || isOutage,
    permanent: isRefusal(error),
  });
  return isOutage && !wasTurnedAway && !isRepeatable ? inDoubt(failed) : failed;
}

const isRefusal = (error: unknown) => [401, 403].includes(httpStatusOf(error) ?? 0);

/** An error page can be of any size. */
const LONGEST_REASON = 1000;

/** Cuts between words, since half a secret would not be recognised. */
const shortened = (text: string) =>
  text.length > LONGEST_REASON ? text.slice(0, LONGEST_REASON).replace(/[^\s"<>]*$/, "…") : text;

function reasonOf(error: unknown): string {
  const status = httpStatusOf(error) ?? 0;
  const text = messageOf(error).replace(/^Streamable HTTP error: (Error POSTing to endpoint: )?/, "");
  const parts = [status > 0 && `HTTP ${status}`, shortened(text.trim())];
  return parts.filter(Boolean).join(": ") || String(codeOf(error));
}
