// `flows.json`, and the CLIs that it or a flow names.

import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { type Source, startOf } from "../../ir/source.js";
import type { Loader, Reader } from "../loader.js";
import { Region } from "../shared/region.js";
import { parseYaml } from "../shared/yaml.js";
import { besideSource } from "../sources.js";
import { CONFIG } from "./keys.js";
import { StrictFields } from "./strict-fields.js";

export const CONFIG_FILE = "flows.json";

export interface Cli {
  /** The adapter: a key of `AGENTS`. */
  cli: string;
  /** In place of the adapter's usual program: a name on PATH, or a path from the project root. */
  program?: string;
}

export interface Config {
  /** The `flows.json`, if there is one that could be read. */
  source?: Source;
  /** The project's default, already resolved. */
  cli?: Cli;
  /** The only models that may be named. Absent allows any. */
  models?: string[];
  executors: string[];
  /** It has mistakes, which have been reported, so what seems to be missing may be there. */
  hasGaps?: boolean;
}

const ADAPTERS = new Map([
  ["claude", "claude"],
  ["codex", "codex"],
  ["opencode", "opencode"],
  ["cursor", "cursor"],
  ["cursor-agent", "cursor"],
]);

/** The nearest `flows.json` above `source` is the whole configuration: it hides those further up. */
export function readConfig(source: Source, loader: Loader): Config {
  const folder = folderWith(CONFIG_FILE, source, loader.exists);
  if (folder === undefined) return { executors: [] };
  const path = join(isAbsolute(source.path) ? folder : relative(".", folder), CONFIG_FILE);
  return loader.include(path, startOf(source), readFile) ?? { executors: [], hasGaps: true };
}

/**
 * The basename picks the adapter.
 * A path is from the file that declares it, and the script starts in the project root.
 */
export function resolveCli(name: string, declaredIn: Source): Cli {
  const cli = ADAPTERS.get(basename(name)) ?? "wrapper";
  if (!name.includes("/") || isAbsolute(name)) return ADAPTERS.get(name) === name ? { cli } : { cli, program: name };
  const root = folderWith(".git", declaredIn) ?? ".";
  return { cli, program: `./${relative(root, besideSource(declaredIn, name))}` };
}

const readFile: Reader<Config> = (source, { diagnostics }) => {
  const root = parseYaml(new Region(source, 0, source.text), diagnostics);
  if (root.kind === "invalid") return undefined;
  if (root.kind !== "mapping") {
    const help = 'Write one, as in `{ "cli": "claude" }`.';
    return void diagnostics.add("format-rule", root.span, { message: "`flows.json` must hold an object.", help });
  }
  const fields = new StrictFields(
    root.pairs,
    { owner: "`flows.json`", keys: CONFIG.properties, span: root.span },
    diagnostics,
  );
  // These three matter only to features that are refused where they are used.
  fields.entries("mcp");
  fields.names("plugins");
  fields.nested("deploy")?.requiredName("bucket", '"my-bucket"');
  const cli = fields.name("cli");
  return {
    source,
    cli: cli && resolveCli(cli.text, source),
    models: fields.distinct("models")?.map(({ text }) => text),
    executors: fields.strings("executors"),
    hasGaps: fields.has("cli") && !cli,
  };
};

export function folderWith(entry: string, source: Source, exists: Loader["exists"] = existsSync): string | undefined {
  for (let folder = resolve(dirname(source.path)); ; folder = dirname(folder)) {
    if (exists(join(folder, entry))) return folder;
    if (folder === dirname(folder)) return undefined;
  }
}
