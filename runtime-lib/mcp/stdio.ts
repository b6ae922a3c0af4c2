// The SDK's own stdio transport ends only the process that it started, which under `npx` is not the server,
// and fails on a result above 10 MB.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { resolve } from "node:path";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import type { Caller } from "../extensions/foreign-tools.js";
import { parseJson } from "../parse-json.js";
import { killFamily, markVariable } from "../processes/kill.js";
import { readLines, startError } from "../processes/spawn.js";
import { identify } from "../processes/table.js";
import { isRecord } from "../values.js";
import { parseMessage } from "./messages.js";
import type { Link, StdioSettings } from "./server.js";

/** The SDK's choice, and what a launcher needs to reach its registry. Keys get to a server only through its `env`. */
const INHERITED =
  /^(HOME|LOGNAME|PATH|SHELL|TERM|USER|TMPDIR|TZ|LANG|LC_\w+|(HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR))$/i;
/** How long a server has to end by itself, once its input is closed. */
const EXIT_MS = 500;
/** How long the last words of a dead server are waited for, where a child of it holds the pipes open. */
const LINGER_MS = 100;
const LOG_LINES_KEPT = 10;
/** These would push the error itself out of the last lines. */
const STACK_FRAME = /^\s+at /;

/** Servers outlive the attempt that starts them, so they are a family apart. */
export const serverMark = (mark: string) => `${mark}_mcp`;

let started = 0;

export async function linkByStdio(settings: StdioSettings, caller: Caller): Promise<Link> {
  const { command, args = [], env } = settings;
  const { environment } = caller;
  const cwd = resolve(environment.cwd, settings.cwd ?? "");
  const [mark, serial] = [serverMark(caller.family.mark), ++started];
  const inherited = Object.entries(environment.inherited).filter(([name]) => INHERITED.test(name));
  const child = spawn(command, args, {
    cwd,
    env: { ...Object.fromEntries(inherited), ...env, [markVariable(mark)]: String(serial) },
    detached: true,
  });
  if (child.pid === undefined)
    throw startError(await new Promise((settle) => child.once("error", settle)), command, cwd);
  const leader = identify(child.pid);
  caller.adopt(leader);

  const log: string[] = [];
  const keep = (line: string): undefined => {
    if (!STACK_FRAME.test(line) && log.push(line) > LOG_LINES_KEPT) log.shift();
    if (settings.stderr === "inherit") caller.notice(line);
    else caller.log(line);
  };
  const logLines = readLines(child.stderr.setEncoding("utf8"), keep, () => {});
  const gone = endOf(child).then(() => {
    logLines.end();
    const how = child.signalCode ? `was ended by ${child.signalCode}` : `exited with code ${child.exitCode}`;
    link.ending = [log.length > 0 ? `${how}, after it wrote:` : how, ...log].join("\n");
    transport.onclose?.();
  });
  child.stdin.on("error", () => {}); // The exit says more than the broken pipe.

  const transport: Transport = {
    async start() {
      const receive = (line: string) => {
        const message = messageIn(line);
        return message ? void transport.onmessage?.(message) : keep(line);
      };
      readLines(child.stdout.setEncoding("utf8"), receive, () => {});
    },
    async send(message) {
      if (link.ending) throw new Error(link.ending);
      child.stdin.write(`${JSON.stringify(message)}\n`);
    },
    close: async () => void child.stdin.end(),
  };
  const link: Link = {
    transport,
    async close() {
      child.stdin.end();
      await Promise.race([gone, new Promise((wake) => setTimeout(wake, EXIT_MS).unref())]);
      await killFamily({ mark, attempt: serial, leaders: [leader] });
    },
  };
  return link;
}

function endOf(child: ChildProcessWithoutNullStreams): Promise<void> {
  return new Promise((ended) => {
    child.once("close", () => ended());
    child.once("exit", () => setTimeout(ended, LINGER_MS).unref());
  });
}

/** Some servers print a greeting, or their log, between the messages. The SDK checks the rest of a message. */
function messageIn(line: string): JSONRPCMessage | undefined {
  const message = parseJson(line, parseMessage);
  return isRecord(message) && "jsonrpc" in message ? (message as JSONRPCMessage) : undefined;
}
