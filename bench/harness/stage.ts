import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { inPackage } from "../../src/package-root.js";
import { type Expected, processJob } from "./process-job.js";
import type { Job } from "./row.js";

export type Files = Record<string, string>;

/** Where a process runs. */
export interface Place {
  cwd: string;
  env: Record<string, string>;
}

/** Comes first on PATH, so that no real agent is ever started. */
const STAND_INS = inPackage("bench", "workloads", "bin");

/** The scratch folders and servers of one row. */
export class Stage {
  private readonly root = mkdtempSync(join(tmpdir(), "wfc-bench-"));
  private readonly cleanups: (() => unknown)[] = [() => rmSync(this.root, { recursive: true, force: true })];

  folder(files: Files = {}): string {
    const cwd = mkdtempSync(join(this.root, "job-"));
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), text);
    }
    return cwd;
  }

  /** The environment is bare: variables such as NODE_EXTRA_CA_CERTS add more to Node's start than a script costs. */
  place(files?: Files, env?: Place["env"]): Place {
    const cwd = this.folder(files);
    return { cwd, env: { PATH: STAND_INS + delimiter + process.env.PATH, HOME: cwd, ...env } };
  }

  /** A plain ES module, as a floor. */
  module(source: string, expect: Expected = /^$/): Job {
    return processJob({ ...this.place({ "floor.mjs": source }), args: ["floor.mjs"], expect });
  }

  /** A server on loopback that gives `reply` to every request. Gives its address. */
  server(reply: object, delayMs = 0): Promise<string> {
    const body = JSON.stringify(reply);
    return this.serve((request, response) => {
      const answer = () => response.writeHead(200, { "content-type": "application/json" }).end(body);
      request.resume().on("end", () => (delayMs > 0 ? setTimeout(answer, delayMs) : answer()));
    });
  }

  async serve(listener: RequestListener): Promise<string> {
    const server = createServer(listener);
    await once(server.listen(0, "127.0.0.1"), "listening");
    this.onClose(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  onClose(cleanup: () => unknown): void {
    this.cleanups.unshift(cleanup);
  }

  async close(): Promise<void> {
    for (const cleanup of this.cleanups) await cleanup();
  }
}
