// Descriptions of tools, from `registry/tools/*.json`, a synced file or a runtime module.

import { existsSync, readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isHarmlessTwice, type ToolEntry } from "../../runtime-lib/extensions/foreign-tools.js";
import { isRecord } from "../../runtime-lib/values.js";
import { Diagnostics } from "../diagnostics/diagnostics.js";
import type { Loader, Reader } from "../frontends/loader.js";
import { Fields } from "../frontends/shared/fields.js";
import { parseJsonTree } from "../frontends/shared/json.js";
import { childOf } from "../frontends/shared/lookup.js";
import { readSchema } from "../frontends/shared/schemas.js";
import { isEmpty, type Node, toJson } from "../frontends/shared/tree.js";
import type { Shape } from "../ir/extensions.js";
import { type Source, startOf } from "../ir/source.js";
import { typeOfSchema } from "../ir/type-of-schema.js";
import { withoutExtension } from "../support/file-paths.js";
import { shapeOf } from "./adapted.js";

/** Its schemas are read when they are asked for, so that one tool's mistake is no other's. */
export interface Entry {
  name: string;
  description?: string;
  isHarmlessTwice?: boolean;
  shape(side: "input" | "output"): Shape | undefined;
}

export type Entries = ReadonlyMap<string, Entry>;

const byName = (entries: Entry[]): Entries => new Map(entries.map((entry) => [entry.name, entry]));

const KEYS = ["name", "description", "inputSchema", "outputSchema", "annotations"];

function entryAt(
  node: Node,
  diagnostics: Diagnostics,
  read: (schema: Node, name: string) => Shape | undefined,
): Entry[] {
  const shape = { owner: "a tool's entry", keys: KEYS, span: node.span, reportOther: () => true };
  if (node.kind !== "mapping") return new Fields([], shape, diagnostics).reject("entry", node, "a mapping") ?? [];
  // Registries keep more than wfc reads, such as `tags` and `metadata`.
  const fields = new Fields(node.pairs, shape, diagnostics);
  const name = fields.name("name", fields.required("name", '"shop.charge"'))?.text;
  const [description, annotations] = ["description", "annotations"]
    .map((key) => fields.node(key))
    .map((part) => part && toJson(part));
  if (name === undefined) return [];
  const entry: Entry = {
    name,
    description: typeof description === "string" ? description : undefined,
    isHarmlessTwice: isRecord(annotations) ? isHarmlessTwice({ annotations }) : undefined,
    shape(side) {
      const schema = fields.node(`${side}Schema`);
      return schema && !isEmpty(schema) ? read(schema, name) : undefined;
    },
  };
  return [entry];
}

const readRegistryFile: Reader<Entry[]> = (source, { diagnostics }) => {
  const root = parseJsonTree(source, diagnostics);
  const read = (schema: Node) => readSchema(schema, diagnostics);
  return (root.kind === "list" ? root.items : [root]).flatMap((node) => entryAt(node, diagnostics, read));
};

/** The nearest `registry/tools`, from `folder` up to the root of its repository. */
export function findRegistry(folder: string, exists: Loader["exists"] = existsSync): string | undefined {
  for (let here = folder; ; here = join(here, "..")) {
    const registry = join(here, "registry", "tools");
    if (exists(registry)) return registry;
    if (exists(join(here, ".git")) || resolve(here) === dirname(resolve(here))) return undefined;
  }
}

export function readRegistry(folder: string, loader: Loader): Entries {
  const registry = findRegistry(folder, loader.exists);
  const files = registry === undefined ? [] : filesIn(registry, loader);
  return byName(files.flatMap((file) => loader.include(file, undefined, readRegistryFile) ?? []));
}

function filesIn(folder: string, loader: Loader): string[] {
  // A folder changes when a file is added to it.
  loader.consulted.read.add(folder);
  const found = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !name.startsWith("."));
  return found
    .flatMap((item) => {
      const path = join(folder, item.name);
      return item.isDirectory() ? filesIn(path, loader) : /\.json$/i.test(item.name) ? path : [];
    })
    .sort();
}

/** What `wfc tools sync` writes for the workflow at `path`. */
export const syncedFileOf = (path: string): string => `${withoutExtension(path)}.tools.json`;

const readSyncedFile: Reader<Entries> = (source, { diagnostics }) => {
  const root = parseJsonTree(source, diagnostics);
  const tools = childOf(root, "tools");
  if (tools?.kind === "list") return byName(tools.items.flatMap((node) => entryAt(node, diagnostics, foreignShape)));
  const wording = { message: "This file has no list of `tools`.", help: "Remove it, and run `wfc tools sync` again." };
  return root.kind === "invalid" ? undefined : void diagnostics.add("syntax-error", root.span, wording);
};

export function readSynced(workflowPath: string, loader: Loader): Entries {
  const file = syncedFileOf(workflowPath);
  return (loader.exists(file) && loader.include(file, undefined, readSyncedFile)) || new Map();
}

/**
 * A server's schema is in any dialect, and not the author's to mend. What wfc can make of it types the steps,
 * and the server enforces the rest.
 */
function foreignShape(schema: Node): Shape | undefined {
  const complaints = new Diagnostics();
  const exact = readSchema(schema, complaints);
  const json = toJson(schema);
  try {
    const described = complaints.hasErrors && isRecord(json) ? json : exact.json;
    return { ...shapeOf(typeOfSchema(described)), described };
  } catch {
    return undefined; // It is no schema at all.
  }
}

const treeOf = (data: unknown, diagnostics: Diagnostics) =>
  parseJsonTree({ path: "", text: JSON.stringify(data) }, diagnostics);

/** For what a server, or a module that was run, has just said. */
export function entriesOfAnswer(entries: ToolEntry[]): Entries {
  const unheard = new Diagnostics();
  return byName(entries.flatMap((entry) => entryAt(treeOf(entry, unheard), unheard, foreignShape)));
}

/** A module's schemas may be put together by its code, so their mistakes are reported at its top. */
export function entriesOfModule(entries: ToolEntry[], module: Source, diagnostics: Diagnostics): Entries {
  const read = (schema: Node, name: string) => {
    const complaints = new Diagnostics();
    const shape = readSchema(schema, complaints);
    for (const { message, help } of complaints.list())
      diagnostics.add("invalid-schema", startOf(module), { message: `In a schema of \`${name}\`: ${message}`, help });
    return shape;
  };
  return byName(entries.flatMap((entry) => entryAt(treeOf(entry, diagnostics), diagnostics, read)));
}

/** Each part comes from the first of `all` that has it. */
export function mergedEntry(name: string, all: Entries[]): Entry | undefined {
  const found = all.flatMap((entries) => entries.get(name) ?? []);
  const first = <T>(part: (entry: Entry) => T | undefined) =>
    found.reduce<T | undefined>((had, entry) => had ?? part(entry), undefined);
  if (found.length === 0) return undefined;
  return {
    name,
    description: first((entry) => entry.description),
    isHarmlessTwice: first((entry) => entry.isHarmlessTwice),
    shape: (side) => first((entry) => entry.shape(side)),
  };
}
