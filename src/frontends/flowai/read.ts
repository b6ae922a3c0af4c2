import type { JsonSchema, Schema } from "../../ir/schema.js";
import { type Source, type Span, startOf } from "../../ir/source.js";
import { typeOfSchema } from "../../ir/type-of-schema.js";
import type { Workflow } from "../../ir/workflow.js";
import type { Loader } from "../loader.js";
import type { Mapping } from "../shared/tree.js";
import { Context } from "./context.js";
import { readDefaults } from "./defaults.js";
import { assignFolders } from "./folders.js";
import { Graph } from "./graph.js";
import { EXTENSION_KEY, TOP_KEYS, VERSION } from "./keys.js";
import { mentionNodes } from "./mentions.js";
import { outline } from "./outline.js";
import { Project, RUNS_FOLDER } from "./project.js";
import { schedule } from "./schedule.js";
import { Section } from "./section.js";

export const RESCUE_BRANCH = ["flowai/run-", "-orphan-rescue"];

/** flowai to IR. Mistakes are reported, and leave `invalid` nodes that the checker passes over. */
export function readWorkflow(root: Mapping, source: Source, loader: Loader): Workflow {
  const { diagnostics } = loader;
  const span = startOf(source);
  const top = openTop(root, span, loader);
  const name = top.requiredText("name", "my-workflow")?.value ?? "";
  checkVersion(top);

  const project = new Project(source, loader);
  const defaults = readDefaults(top, project);
  if (defaults.usesWorktree && project.folder === "") {
    diagnostics.add("format-rule", top.keySpan("defaults"), {
      message: "A workflow in the project's root folder cannot run in a worktree.",
      help: "Move it to `.flowai-workflow/<name>/`, or set `worktree_disabled: true` under `defaults`.",
    });
  }
  const graph = new Graph(outline(top), diagnostics);
  const context = new Context(top, project, defaults, graph, assignFolders(top, graph), diagnostics);
  if (diagnostics.mentions) mentionNodes(diagnostics.mentions, context);
  const body = schedule(context, top.keySpan("nodes"));

  return {
    name,
    span,
    ...body,
    inputs: inputsOf(context.args, span),
    promptIsInput: true,
    constants: {},
    secrets: [],
    variables: Object.fromEntries(top.variables("env")),
    // It has no limit of its own, but makes a run that ends over `--budget` fail.
    budget: { strict: true },
    artifacts: project.inFolder(RUNS_FOLDER),
    worktree: defaults.usesWorktree ? { branch: RESCUE_BRANCH } : undefined,
  };
}

function openTop({ pairs }: Mapping, span: Span, { diagnostics }: Loader): Section {
  const removed = pairs.find(({ key }) => key.text === "pre_run");
  if (removed) {
    diagnostics.add("obsolete-format", removed.key.span, {
      message: "`pre_run` is from an older version of flowai, and was removed.",
      help: "Each run starts in a fresh worktree, unless `defaults.worktree_disabled` is true. Put other set-up in `defaults.prepare_command`.",
    });
  }
  const own = pairs.filter((pair) => pair !== removed && !EXTENSION_KEY.test(pair.key.text));
  return new Section(own, { owner: "a flowai workflow", keys: TOP_KEYS, span }, diagnostics);
}

function checkVersion(top: Section): void {
  const version = top.required("version", '"1"');
  if (version.kind !== "scalar" || version.value !== VERSION)
    top.reject("version", version, 'the text `"1"`', 'Write `version: "1"`, with the quotes.');
}

/** Every argument that is read must be given. `--prompt` is taken even if nothing reads it. */
function inputsOf(args: ReadonlySet<string>, span: Span): Schema {
  const names = [...new Set([...args, "prompt"])];
  const json: JsonSchema = {
    type: "object",
    properties: Object.fromEntries(names.map((name) => [name, { type: "string" }])),
    required: [...args],
    additionalProperties: false,
  };
  return { json, type: typeOfSchema(json), span };
}
