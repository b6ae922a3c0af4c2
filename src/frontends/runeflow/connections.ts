// The frontmatter's `mcp_servers` and `composio`.
import type { Connections } from "../../ir/extensions.js";
import { Fields } from "../shared/fields.js";
import { type Pair, toJson } from "../shared/tree.js";

const STDIO_KEYS = ["command", "args", "env", "cwd", "stderr"];
const HTTP_KEYS = ["url", "headers"];
/** Other clients' settings, which people paste in. A server stays up until the run ends. */
const IDLE_KEYS = ["type", "transport", "description", "idleTimeoutMs"];

const COMPOSIO_KEYS = ["toolkits", "tools", "executeDefaults", "toolkitVersions", "apiKey"];
/** These narrow a search for tools, and wfc calls each by its name. */
const SEARCH_KEYS = ["limit", "search", "query", "authConfigIds"];
/** Short for those of `executeDefaults`. */
const ACCOUNT_KEYS = ["entity_id", "user_id", "connected_account_id"];
const EXECUTE_KEYS = ["userId", "entityId", "entity_id", "connectedAccountId", "version"];

export function readConnections(frontmatter: Fields): Connections {
  const servers = frontmatter.entries("mcp_servers")?.map((pair) => [pair.key.text, readServer(pair, frontmatter)]);
  return { mcpServers: servers?.length ? Object.fromEntries(servers) : undefined, composio: readComposio(frontmatter) };
}

function readServer({ key, value }: Pair, frontmatter: Fields) {
  const owner = `the MCP server \`${key.text}\``;
  const keys = [...STDIO_KEYS, ...HTTP_KEYS, ...IDLE_KEYS];
  const shape = { owner, keys, span: key.span, hasGaps: value.kind === "list" || value.kind === "invalid" };
  const fields = new Fields(frontmatter.entries(key.text, value) ?? [], shape, frontmatter.diagnostics);
  for (const spelling of ["type", "transport"]) fields.choice(spelling, ["stdio", "http", "streamable-http"]);
  if (!fields.has("url")) {
    fields.forbid("headers", owner, "Only a server with a `url` takes them. Give this one its keys in `env`.");
    fields.required("command", "npx");
    return {
      command: fields.string("command") ?? "",
      args: fields.has("args") ? fields.strings("args") : undefined,
      env: textsOf(fields, "env"),
      cwd: fields.string("cwd"),
      stderr: fields.choice("stderr", ["inherit", "pipe", "ignore"]),
    };
  }
  for (const other of STDIO_KEYS) fields.forbid(other, owner, "A server has either a `command` or a `url`.");
  const url = fields.scalar("url", "a URL");
  if (url && !/^(https?:\/\/|\$\{)/i.test(url.text.value)) fields.reject("url", url, "an http or https URL");
  return { url: url?.text.value ?? "", headers: textsOf(fields, "headers") };
}

function textsOf(fields: Fields, key: string): Record<string, string> | undefined {
  const texts = fields
    .entries(key)
    ?.map(({ key: name, value }) => [name.text, fields.scalar(name.text, "a text", value)?.text.value ?? ""]);
  return texts && Object.fromEntries(texts);
}

function readComposio(frontmatter: Fields): Connections["composio"] {
  const fields = frontmatter.nested("composio", [...COMPOSIO_KEYS, ...SEARCH_KEYS, ...ACCOUNT_KEYS]);
  if (!fields) return undefined;
  const given = fields.nested("executeDefaults", [...EXECUTE_KEYS, "customAuthParams", "dangerouslySkipVersionCheck"]);
  const auth = given?.entries("customAuthParams")?.map(({ key, value }) => [key.text, toJson(value)]);
  const defaults = Object.entries({
    ...Object.fromEntries(EXECUTE_KEYS.map((key) => [key, given?.string(key)])),
    entity_id: given?.string("entity_id") ?? fields.string("entity_id") ?? fields.string("user_id"),
    connectedAccountId: given?.string("connectedAccountId") ?? fields.string("connected_account_id"),
    customAuthParams: auth && Object.fromEntries(auth),
  }).filter(([, value]) => value !== undefined);
  const names = (key: string) => (fields.has(key) ? fields.strings(key) : undefined);
  return {
    toolkits: names("toolkits"),
    tools: names("tools"),
    toolkitVersions:
      fields.node("toolkitVersions")?.kind === "scalar"
        ? fields.string("toolkitVersions")
        : textsOf(fields, "toolkitVersions"),
    executeDefaults: defaults.length > 0 ? Object.fromEntries(defaults) : undefined,
    apiKey: fields.string("apiKey"),
  };
}
