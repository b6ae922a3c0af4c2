// A run has one connection to each server, from the first call to its end.
import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { untilAborted } from "../engine/deadline.js";
import type { Facility } from "../engine/facility.js";
import type { Environment } from "../environment.js";
import type { Caller } from "../extensions/foreign-tools.js";
import { killFamily } from "../processes/kill.js";
import type { McpClient } from "./client.js";
import { connectionError } from "./errors.js";
import type { Link, McpServer } from "./server.js";
import { serverMark } from "./stdio.js";

export interface Connected {
  link: Link;
  client: McpClient;
  tools: Map<string, Tool>;
  retire(): void;
}

interface Connection {
  server: McpServer;
  link: Promise<Link>;
  connected: Promise<Connected>;
  calls: number;
  /** It takes no further calls, and is closed after its last. */
  isRetired?: boolean;
}

const connectionsOfRun = new WeakMap<Environment, Set<Connection>>();

/** A connection is given up if its server is gone, or may still be busy with a call that was stopped. */
export async function withServer<T>(
  server: McpServer,
  caller: Caller,
  signal: AbortSignal,
  use: (connected: Connected) => Promise<T>,
): Promise<T> {
  const connections = connectionsOfRun.get(caller.environment) ?? new Set();
  connectionsOfRun.set(caller.environment, connections);
  const connection =
    [...connections].find((open) => open.server === server && !open.isRetired) ?? connect(server, caller);
  connections.add(connection);
  connection.calls++;
  try {
    return await untilAborted(signal, async () => use(await connection.connected));
  } finally {
    connection.isRetired ||= signal.aborted;
    if (--connection.calls === 0 && connection.isRetired) {
      connections.delete(connection);
      await close(connection);
    }
  }
}

function connect(server: McpServer, caller: Caller): Connection {
  const retire = () => {
    connection.isRetired = true;
  };
  const linked = server.link(caller);
  const greeted = async (): Promise<Connected> => {
    let link: Link | undefined;
    try {
      link = await linked;
      link.transport.onclose = retire;
      const client = await (await import("./client.js")).greet(link);
      return { link, client, retire, tools: await client.listTools() };
    } catch (error) {
      retire();
      throw connectionError(server, link, error);
    }
  };
  const connection: Connection = { server, link: linked, connected: greeted(), calls: 0 };
  return connection;
}

/** A link that could not be made has failed its step already. */
const close = ({ link }: Connection) =>
  link.then(
    (made) => made.close(),
    () => {},
  );

export async function closeServers(environment: Environment): Promise<void> {
  const connections = [...(connectionsOfRun.get(environment) ?? [])];
  connectionsOfRun.delete(environment);
  await Promise.all(connections.map(close));
}

/** Refuses a run whose servers lack a variable, and leaves no server behind: not even one of a killed process. */
export function mcpServers(...servers: McpServer[]): Facility {
  return {
    isFor: "server",
    admit(environment) {
      for (const server of servers) server.admit?.(environment);
    },
    async open({ journal }) {
      const earlier = [...journal.history.leaders.keys()];
      await Promise.all(earlier.map((mark) => killFamily({ mark: serverMark(mark), leaders: [] })));
    },
    // Before the facilities that take away the folder that a server works in.
    close: ({ environment }) => closeServers(environment),
    release: closeServers,
  };
}
