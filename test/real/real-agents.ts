// Puts this package's own copies of the CLIs on a project's PATH, with dummy keys and a mock model on loopback.
import { symlinkSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { LLMock } from "@copilotkit/aimock";
import { onTestFinished } from "vitest";
import { compiled } from "../support/compile.js";
import type { Project } from "../support/project.js";

export type Cli = "claude" | "codex" | "opencode";
export type Fixture = { match: Record<string, unknown>; response: Record<string, unknown> };

/** The parts of a request to the model that tests look at. */
export interface ModelRequest {
  body: string;
  tools: string[];
}

export const MODELS = { claude: "claude-sonnet-4-6", codex: "gpt-5.5", opencode: "mock/m1" };
const USAGE = { input_tokens: 100, output_tokens: 20 };

export const says = (content: string) => ({ content, usage: USAGE });
export const calls = (name: string, args: object) => ({ toolCalls: [{ name, arguments: args }], usage: USAGE });
export const afterTool = (content = "done"): Fixture => ({ match: { hasToolResult: true }, response: says(content) });
export const on = (userMessage: string, response: Fixture["response"]): Fixture => ({
  match: { userMessage },
  response,
});

/** The tool call with which each CLI writes a file. */
export const writes = (cli: Cli, file: string) =>
  ({
    claude: calls("Write", { file_path: file, content: "hi\n" }),
    codex: calls("exec_command", { cmd: `echo hi > ${file}` }),
    opencode: calls("write", { filePath: file, content: "hi\n" }),
  })[cli];

/** A repository whose workflow is `workflow`, and the requests that reach the model when it runs. */
export async function withRealAgents(workflow: string, fixtures: Fixture[], frontmatter = "") {
  const project = await compiled(frontmatter, workflow);
  project.commit("Start");
  const { url, requests } = await serve(fixtures);
  for (const cli of Object.keys(MODELS))
    symlinkSync(join(import.meta.dirname, "node_modules", ".bin", cli), join(project.root, "bin", cli));
  configure(project, url);
  return { project, requests };
}

/** aimock's own journal drops large bodies, so a proxy in front of it keeps them. */
async function serve(fixtures: Fixture[]) {
  const mock = new LLMock({ port: 0 });
  await mock.start();
  mock.addFixturesFromJSON(fixtures);
  const requests: ModelRequest[] = [];
  const proxy = createServer(async (request, response) => {
    const body = await text(request);
    const { method, headers, url } = request;
    if (body) {
      const tools: { name?: string; function?: { name: string } }[] = JSON.parse(body).tools ?? [];
      requests.push({ body, tools: tools.flatMap((tool) => tool.name ?? tool.function?.name ?? []) });
    }
    forward(`${mock.url}${url}`, { method, headers }, async (answer) =>
      response
        .writeHead(answer.statusCode ?? 500, { "content-type": answer.headers["content-type"] })
        .end(withNamespaces(await text(answer))),
    )
      .on("error", () => response.destroy())
      .end(body);
  });
  await new Promise<void>((listening) => proxy.listen(0, "127.0.0.1", listening));
  onTestFinished(async () => {
    proxy.close().closeAllConnections();
    await mock.stop();
  });
  return { url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`, requests };
}

/** Codex names an MCP tool by a namespace and a name, which fixtures have no field for. They write `namespace/name`. */
const withNamespaces = (events: string) =>
  events.replace(/"name":"(mcp__\w+)\/(\w+)"/g, '"namespace":"$1","name":"$2"');

function configure(project: Project, url: string): void {
  project.write(
    "../home/.codex/config.toml",
    `model_provider = "mock"
web_search = "disabled"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }
model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "MOCK_KEY", wire_api = "responses", request_max_retries = 0, stream_max_retries = 0 }
`,
  );
  const model = { cost: { input: 3, output: 15 }, variants: { low: { reasoningEffort: "low" } } };
  const mock = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: `${url}/v1`, apiKey: "dummy" },
    models: { m0: {}, m1: model },
  };
  project.write("../tmp/.keep", "");
  Object.assign(project.env, {
    TMPDIR: project.at("../tmp"),
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "dummy",
    CLAUDE_CODE_MAX_RETRIES: "0",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_TELEMETRY: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_AUTOUPDATER: "1",
    MOCK_KEY: "dummy",
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      autoupdate: false,
      share: "disabled",
      enabled_providers: ["mock"],
      model: "mock/m0",
      provider: { mock },
      agent: { reviewer: { mode: "primary", prompt: "You are the REVIEWER.", permission: { edit: "allow" } } },
    }),
    OPENCODE_PURE: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    npm_config_offline: "true",
  });
}
