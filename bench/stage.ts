import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { inPackage } from "../src/package-root.js";
import { type Job, timeOnce } from "./measure.js";

const OUTPUTS = { check: [], build: ["-o", "skill.mjs"], import: [] };

/** Makes the benchmark's jobs, each in a scratch folder of its own. */
export class Stage {
  private readonly root = mkdtempSync(join(tmpdir(), "wfc-bench-"));
  private readonly cleanups = [() => rmSync(this.root, { recursive: true, force: true })];

  folder(files: Record<string, string>): string {
    const cwd = mkdtempSync(join(this.root, "job-"));
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), text);
    }
    return cwd;
  }

  /** A plain ES module, as a floor. */
  module(source = ""): Job {
    return { cwd: this.folder({ "floor.mjs": source }), args: ["floor.mjs"] };
  }

  wfc(command: keyof typeof OUTPUTS, workflow: string, file = "skill.md", ...more: string[]): Job {
    const args = [inPackage("dist", "wfc.cjs"), command, file, ...OUTPUTS[command], ...more];
    return { cwd: this.folder({ [file]: workflow }), args };
  }

  async script(workflow: string, env?: Job["env"]): Promise<Job> {
    const build = this.wfc("build", workflow);
    await timeOnce(build);
    return { cwd: build.cwd, args: ["skill.mjs"], env };
  }

  /** A model server on loopback that answers after `delayMs`. Gives the variables that lead a script to it. */
  async modelServer(delayMs: number): Promise<Job["env"]> {
    const choices = [{ index: 0, finish_reason: "stop", message: { role: "assistant", content: '{"ok":true}' } }];
    const usage = { prompt_tokens: 100, completion_tokens: 20 };
    const url = await this.server({ id: "c", created: 1, model: "m", choices, usage }, delayMs);
    return { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: "sk-benchmark-0123456789" };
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
    await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
    this.cleanups.push(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  close(): void {
    for (const cleanup of this.cleanups) cleanup();
  }
}
