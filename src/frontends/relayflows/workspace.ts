// Where an agent step works, and what it may touch there.

import { editingMode } from "../../builtins/agents.js";
import type { AgentAction } from "../../ir/agent.js";
import type { Name, Span } from "../../ir/source.js";
import { literal } from "../../ir/terms.js";
import type { Node } from "../shared/tree.js";
import type { Dialect } from "./dialect.js";
import { FOLDER, SURFACE } from "./keys.js";
import type { StrictFields } from "./strict-fields.js";

type Workspace = Pick<AgentAction, "cwd" | "allowedPaths" | "allowedHosts" | "permissionMode" | "exclusive">;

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

function readPermissions(step: StrictFields, { key }: Dialect): Pick<Workspace, "allowedPaths" | "allowedHosts"> {
  const fields = step.nested("permissions");
  if (!fields) return {};
  const [globs, hosts] = ["fileGlobs", "networkAllowlist"].map((name) =>
    fields.names(key(name))?.map(({ text }) => text),
  );
  return {
    allowedPaths: fields.choice(key("accessPreset")) === "readonly" ? [] : globs,
    allowedHosts: hosts && { value: hosts, span: fields.keySpan(key("networkAllowlist")) },
  };
}

/** Names of what the step writes. Each kind has names of its own. */
function readSurfaces(step: StrictFields): string[] {
  const fields = step.nested("surfaces");
  if (!fields) return [];
  const surface = (owner: StrictFields, key: string, node: Node) =>
    owner.matching(key, SURFACE, `a name ${NO_ODD_PART}`, node);
  const named: Record<string, (Name | undefined)[]> = {
    workspace: fields.each("workspace").map((entry) => surface(entry, "surface", entry.required("surface", "repo"))),
    stream: fields.each("streams").map((entry) => entry.requiredName("stream", "notes")),
    external: (fields.list("external") ?? []).map((item) => surface(fields, "external", item)),
  };
  return Object.entries(named).flatMap(([kind, names]) =>
    names.flatMap((name) => (name ? `${kind}:${name.text}` : [])),
  );
}
