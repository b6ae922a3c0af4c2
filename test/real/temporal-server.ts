// Temporal's dev server, on loopback and in memory. The benchmark uses it too.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, Connection } from "@temporalio/client";
import { inPackage } from "../../src/package-root.js";

export const TEMPORAL = inPackage("test", "real", ".programs", "bin", "temporal");

export interface Server {
  address: string;
  client: Client;
  stop(): void;
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** `settings` are the server's dynamic configuration, as `name=value`. */
export async function startServer(...settings: string[]): Promise<Server> {
  if (!existsSync(TEMPORAL)) throw new Error("Temporal is not installed. Run test/real/install-programs.");
  const port = await freePort();
  const flags = ["--headless", "--ip", "127.0.0.1", "--port", String(port), "--log-level", "never"];
  const config = settings.flatMap((setting) => ["--dynamic-config-value", setting]);
  const server = spawn(TEMPORAL, ["server", "start-dev", ...flags, ...config], {
    env: { HOME: tmpdir() },
    stdio: "ignore",
  });
  const address = `127.0.0.1:${port}`;
  while (server.exitCode === null) {
    const connection = Connection.lazy({ address });
    const stop = () => {
      void connection.close();
      server.kill("SIGKILL");
    };
    try {
      await connection.workflowService.describeNamespace({ namespace: "default" });
      return { address, client: new Client({ connection }), stop };
    } catch {
      await connection.close();
      await sleep(100);
    }
  }
  throw new Error(`Temporal's server exited with ${server.exitCode}.`);
}
