// Where a workflow's tools and providers come from, when they are not wfc's own.
import type { ComposioSettings } from "../../runtime-lib/composio/api.js";
import type { ToolUse } from "../../runtime-lib/extensions/foreign-tools.js";
import type { HttpSettings, StdioSettings } from "../../runtime-lib/mcp/server.js";
import type { JsonSchema } from "./schema.js";
import type { Type } from "./types.js";

/** Texts in these settings may hold `${NAME}`, which a run fills in. */
export interface Connections {
  mcpServers?: Record<string, StdioSettings | HttpSettings>;
  composio?: ComposioSettings;
}

/** A module is not run to be compiled, so of some of its names only the run can tell. */
export type Certainty = "surely" | "perhaps";

export type ToolOrigin =
  | { kind: "server"; server: string; name: string }
  | { kind: "composio" }
  | { kind: "module"; has: Certainty }
  /** Only its schemas are known. */
  | { kind: "none" };

export interface Shape {
  type: Type;
  /** What a run validates with. */
  json: JsonSchema;
  /** The schema as its server gave it, where that says more. */
  described?: JsonSchema;
}

/** What linking has found for a step's tool. */
export interface ToolBinding extends ToolUse {
  origin: ToolOrigin;
  input?: Shape;
  output?: Shape;
}

export interface RuntimeModule {
  /** Absolute, and never part of a script. */
  path: string;
  /** The packages that it imports only on demand, and that are not installed. */
  absentPackages: string[];
  /** The built-in providers that it may hand calls on to. */
  providers: string[];
  /** It imports an SDK for models or MCP, and may use what wfc would cut out of those. */
  importsSdks: boolean;
  /** It has wfc's plugin for an MCP server, or for Composio. */
  usesServers: boolean;
  usesComposio: boolean;
}
