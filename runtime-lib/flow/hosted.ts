// What a flow can ask for that only the hosted service has. The compiler refuses what it sees, and the run the rest.

const INTEGRATIONS = "connected integrations";
const MOUNTS = "mounts and scoped credentials";
const HISTORY = "the history store";
const PLUGINS = "MCP servers or installed plugins";
export const ROUTER = "a resident event router";
export const BROKER = "the message broker";

const PROVIDERS = `airtable asana azureBlob bitbucket box calendly clickup cloudflare confluence daytona dockerHub dropbox
  fathom gcp gcs github gitlab gmail googleCalendar googleDrive granola hubspot intercom jira linear mailgun mixpanel neon
  notion onedrive pipedrive postgres posthog ramp recall reddit redis s3 salesforce segment sendgrid sharepoint shopify
  shortcut slack stripe teams telegram webhookServer x zendesk`;

const needing = (needs: string, names: string) => names.split(/\s+/).map((name) => [name, needs] as const);

/** Members of `f`, with what each needs. */
export const HOSTED_MEMBERS: ReadonlyMap<string, string> = new Map([
  ...needing(INTEGRATIONS, PROVIDERS),
  ...needing(ROUTER, "on"),
  ...needing(HISTORY, "memory"),
  ...needing("credentials and ports that the host supplies", "cloud capabilities"),
  ...needing(BROKER, "message release"),
  ...needing(PLUGINS, "mcp hook"),
]);

export const HOSTED_HEADER_KEYS: ReadonlyMap<string, string> = new Map([
  ...needing(INTEGRATIONS, "tools"),
  ...needing(MOUNTS, "workspace identity"),
  ...needing(HISTORY, "memory"),
  ...needing(PLUGINS, "hooks"),
]);

/** Whether the surface's export of that name describes an event to wait for. */
export const isTriggerSource = (name: string): boolean =>
  name === "schedule" || name === "webhook" || HOSTED_MEMBERS.get(name) === INTEGRATIONS;

export const needsHostedService = (feature: string, needs: string): string =>
  `${feature} needs ${needs}, which a standalone script does not have.`;
