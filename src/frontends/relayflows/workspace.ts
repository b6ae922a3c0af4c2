// Where an agent step works, and what it may touch there.
import { editingMode } from "../../builtins/agents.js";
import type { AgentAction } from "../../ir/agent.js";
import type { Name, Span } from "../../ir/source.js";
import { literal } from "../../ir/terms.js";
import type { Node } from "../shared/tree.js";
import { type Dialect, keysIn } from "./dialect.js";
import type { StrictFields } from "./strict-fields.js";

type Workspace = Pick<AgentAction, "cwd" | "allowedPaths" | "allowedHosts" | "permissionMode" | "exclusive">;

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
  const { allowedPaths, allowedHosts } = readPermissions(step, dialect);
  const mode = allowedPaths?.length === 0 ? undefined : editingMode(adapter);
  return {
    cwd: cwd && literal(cwd.text, cwd.span),
    allowedPaths,
    allowedHosts,
    permissionMode: mode && { value: mode, span },
    exclusive: readSurfaces(step),
  };
}

function readPermissions(step: StrictFields, dialect: Dialect): Pick<Workspace, "allowedPaths" | "allowedHosts"> {
  const { key } = dialect;
  const fields = step.nested("permissions", keysIn(dialect, ["fileGlobs", "networkAllowlist", "accessPreset"]));
  if (!fields) return {};
  const [globs, hosts] = ["fileGlobs", "networkAllowlist"].map((name) =>
    fields.names(key(name))?.map(({ text }) => text),
  );
  return {
    allowedPaths: fields.choice(key("accessPreset"), ["readonly", "readwrite"]) === "readonly" ? [] : globs,
    allowedHosts: hosts && { value: hosts, span: fields.keySpan(key("networkAllowlist")) },
  };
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
