// The requests that one call of a tool makes: redirects, failures, and whether something may have been written.
import type { Socket } from "node:net";
import type { Attempt } from "../engine/action.js";
import { withDeadline } from "../engine/deadline.js";
import { argumentError, codeOf, Halt, messageOf, StepError } from "../errors.js";
import { exchange, isWebUrl, retryAfter } from "../http.js";
import { type Reply, replyOf } from "./reply.js";
import { inDoubt, refusal, serviceError, type Trouble } from "./trouble.js";

/** For each request of a step without a `timeout`. */
const DEFAULT_TIMEOUT_MS = 120_000;
/** As in `fetch`. */
const MOST_REDIRECTS = 20;
const LONGEST_MESSAGE = 1000;

/** As much of an attempt as the caller has. A runtime module may call a tool outside any step. */
export type Context = Partial<Pick<Attempt, "signal" | "timeoutMs" | "environment" | "notice" | "remember" | "recall">>;

export interface Request {
  method: string;
  url: URL;
  /** By lower-case name. */
  headers: Record<string, string>;
  body?: string;
  /** It changes something, so it must not be made twice. */
  writes: boolean;
}

/** What differs from one service to the next. */
export interface Manners {
  /** Says what is wrong with a reply, or nothing. */
  diagnose(reply: Reply): Trouble | undefined;
  /** Makes the request that a redirect asks for, or throws. */
  redirect(request: Request, to: URL, status: number): Request;
  /** Where the token came from. */
  tokenSource?: string;
}

export class Call {
  /** How many writes have been sent, and not turned down. */
  private writes = 0;

  constructor(
    readonly tool: string,
    readonly input: unknown,
    readonly context: Context,
  ) {}

  /** Does the tool's work. Whatever fails names the tool, and is in doubt once something may have been written. */
  async run<Output>(work: () => Promise<Output>): Promise<Output> {
    try {
      return await work();
    } catch (thrown) {
      this.context.signal?.throwIfAborted();
      if (thrown instanceof Halt) throw thrown;
      // Anything else comes from reading a reply that is not as documented.
      const { failure, hints } =
        thrown instanceof StepError ? thrown : refusal(`The reply cannot be read: ${messageOf(thrown)}`);
      const error = new StepError({ ...failure, message: `${this.tool}: ${failure.message}` }, hints);
      throw this.writes > 0 ? inDoubt(error) : error;
    }
  }

  /** Gives a reply in which `manners` finds nothing wrong. It never tries again: that is up to the step. */
  async send(first: Request, manners: Manners): Promise<Reply> {
    let request = first;
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const reply = await this.transmit(request);
      const { status, headers } = reply;
      const location = [301, 302, 303, 307, 308].includes(status) ? headers.location : undefined;
      const trouble = location ? undefined : manners.diagnose(reply);
      // A 302 or 303 is how a server says where the result of a write is.
      const isTurnedDown = location ? status !== 302 && status !== 303 : trouble && trouble.kind !== "broken";
      if (request.writes && isTurnedDown) this.writes--;
      if (trouble) throw this.explain(trouble, reply, manners);
      if (!location) return reply;
      request = manners.redirect(request, new URL(location, request.url), status);
    }
    throw refusal(`${first.url.host} redirects more than ${MOST_REDIRECTS} times.`);
  }

  private async transmit({ method, url, headers, body, writes }: Request): Promise<Reply> {
    if (!isWebUrl(url.href)) throw refusal(`The server points to a ${url.protocol} address.`);
    const { signal: parent = new AbortController().signal, timeoutMs } = this.context;
    // Node would leave the length out for a DELETE.
    const length = body === undefined ? {} : { "content-length": Buffer.byteLength(body) };
    let isSent = false;
    const onConnected = () => {
      isSent = true;
      if (writes) this.writes++;
    };
    const onSocket = (socket: Socket) =>
      socket.connecting ? socket.once("encrypted" in socket ? "secureConnect" : "connect", onConnected) : onConnected();
    return withDeadline(parent, timeoutMs ? undefined : DEFAULT_TIMEOUT_MS, async ({ signal }) => {
      const options = { method, headers: { "user-agent": "wfc", ...headers, ...length }, signal };
      try {
        return replyOf(url, ...(await exchange(url, options, body, (sent) => sent.once("socket", onSocket))));
      } catch (error) {
        signal.throwIfAborted();
        // A method or a header that HTTP cannot carry.
        if (error instanceof TypeError && !isSent) throw argumentError(`${error.message}.`);
        const cause = messageOf(error) || codeOf(error);
        const message = `${isSent ? "No whole reply came from" : "Cannot reach"} ${url.host}: ${cause}`;
        throw serviceError({ kind: isSent ? "broken" : "busy", message });
      }
    });
  }

  private explain({ kind, message, waitMs }: Trouble, reply: Reply, { tokenSource }: Manners): StepError {
    // A secret that was cut in half would no longer be found.
    const whole = (this.context.environment?.secrets.redact(message) ?? message).trim();
    const said = whole.length > LONGEST_MESSAGE ? `${whole.slice(0, LONGEST_MESSAGE)}…` : whole;
    // The rest of an address may be a secret, as a webhook's is.
    const source = `(HTTP ${reply.status} from ${reply.url.host})`;
    const advice = kind === "denied" && tokenSource ? `\nCheck ${tokenSource}.` : "";
    return serviceError({
      kind,
      message: `${said || "The reply gives no reason."} ${source}${advice}`,
      waitMs: retryAfter(reply.headers) ?? waitMs,
    });
  }
}
