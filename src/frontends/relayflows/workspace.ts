// Where an agent step works, and what it may touch there.
import { editingMode } from "../../builtins/agents.js";
import type { AgentAction } from "../../ir/agent.js";
import type { Name, Span } from "../../ir/source.js";
import type { Node } from "../shared/tree.js";
import { type Dialect, keysIn } from "./dialect.js";
import { literal } from "./expressions.js";
import type { StrictFields } from "./strict-fields.js";

type Workspace = Pick<AgentAction, "cwd" | "allowedPaths" | "permissionMode" | "exclusive">;

const PARTS = String.raw`(?!(.*/)?\.{0,2}(/|$))[^\0]+$`;
export const FOLDER = new RegExp(`^${PARTS}`, "s");
export const SURFACE = new RegExp(String.raw`^(/|[a-zA-Z][\w+.-]*://)?${PARTS}`, "s");
const NO_ODD_PART = "with no empty, `.` or `..` part";

export function readWorkspace(
  step: StrictFields,
  adapter: string | undefined,
  span: Span,
  dialect: Dialect,
): Workspace {
  const cwd = step.matching("cwd", FOLDER, `a relative path ${NO_ODD_PART}`);
  const allowedPaths = readPermissions(step, dialect);
  const mode = allowedPaths?.length === 0 ? undefined : editingMode(adapter);
  return {
    cwd: cwd && literal(cwd.text, cwd.span),
    allowedPaths,
    permissionMode: mode && { value: mode, span },
    exclusive: readSurfaces(step),
  };
}

function readPermissions(step: StrictFields, dialect: Dialect): string[] | undefined {
  const { key } = dialect;
  const fields = step.nested("permissions", keysIn(dialect, ["fileGlobs", "networkAllowlist", "accessPreset"]));
  if (!fields) return undefined;
  if (fields.names(key("networkAllowlist")))
    fields.diagnostics.add("format-advice", fields.keySpan(key("networkAllowlist")), {
      message: `\`${key("networkAllowlist")}\` cannot be enforced: the agent can reach any host.`,
      help: "Run the script in a sandbox that limits the network.",
    });
  const globs = fields.names(key("fileGlobs"))?.map(({ text }) => text);
  return fields.choice(key("accessPreset"), ["readonly", "readwrite"]) === "readonly" ? [] : globs;
}

/** Names of what the step writes. Each kind has names of its own. */
function readSurfaces(step: StrictFields): string[] {
  const fields = step.nested("surfaces", ["workspace", "streams", "external"]);
  if (!fields) return [];
  const surface = (owner: StrictFields, key: string, node: Node) =>
    owner.matching(key, SURFACE, `a name ${NO_ODD_PART}`, node);
  const named: Record<string, (Name | undefined)[]> = {
    workspace: fields
      .each("workspace", ["surface"])
      .map((entry) => surface(entry, "surface", entry.required("surface", "repo"))),
    stream: fields.each("streams", ["stream"]).map((entry) => entry.requiredName("stream", "notes")),
    external: (fields.list("external") ?? []).map((item) => surface(fields, "external", item)),
  };
  return Object.entries(named).flatMap(([kind, names]) =>
    names.flatMap((name) => (name ? `${kind}:${name.text}` : [])),
  );
}
