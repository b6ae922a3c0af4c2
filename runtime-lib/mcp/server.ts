import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { Caller } from "../extensions/foreign-tools.js";

export interface StdioSettings {
  command: string;
  args?: string[];
  env?: Record<string, string | undefined>;
  cwd?: string;
  /** With `inherit` the server's log is always shown, and otherwise under `--verbose`. */
  stderr?: string;
}

export interface HttpSettings {
  url: string;
  headers?: Record<string, string | undefined>;
}

/** One process of a server, or one session with it. */
export interface Link {
  transport: Transport;
  /** Why the other side is gone, once it is. */
  ending?: string;
  /** The server has sent a token with which a broken stream can be taken up again. */
  isResumable?: boolean;
  close(): Promise<void>;
}

export interface McpServer {
  name: string;
  /** May refuse the run. */
  admit?(environment: Caller["environment"]): void;
  link(caller: Caller): Promise<Link>;
}
