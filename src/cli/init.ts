import { Refusal } from "../../runtime-lib/errors.js";
import { frontmatterOf } from "../../runtime-lib/frontmatter.js";
import { printable } from "../../runtime-lib/progress/format.js";
import { paintFor } from "../../runtime-lib/progress/paint.js";
import { isTerminal, STDERR } from "../../runtime-lib/script/streams.js";
import { shellQuote } from "../../runtime-lib/shell-quote.js";
import { PROVIDER_NAMES } from "../builtins/providers.js";
import { suggest } from "../diagnostics/define.js";
import { nameInPath, USUAL_PATHS } from "../frontends/usual-paths.js";
import { type FormatName, WRITERS } from "../frontends/writers.js";
import { NoAnswer } from "../init/ask.js";
import { chooseTemplate, isAbout, type Situation, type Wishes } from "../init/choose.js";
import { assertFree, formatFor, slugOf, unusedName } from "../init/destination.js";
import { type Commission, draftWorkflow, polish } from "../init/draft.js";
import { templateList } from "../init/list.js";
import { renamed } from "../init/markdown.js";
import { chooseModel, type Llm } from "../init/models.js";
import { type Destination, type Rendered, render } from "../init/render.js";
import { surveyRepository } from "../init/repository.js";
import { TEMPLATES } from "../init/templates.js";
import type { CompileOptions } from "../pipeline/compile.js";
import { UsageError } from "../support/usage-error.js";
import { assertNamedAs } from "./import.js";
import { commandLine } from "./open-workflow.js";
import { EXIT, print, tell, tellDiagnostics } from "./output.js";
import { abortOnSignals, exitCodeOfSignal } from "./signals.js";
import { writeFiles } from "./write-files.js";

export interface InitOptions extends CompileOptions, Partial<Llm> {
  describe?: string;
  template?: string;
  list?: boolean;
  name?: string;
  context?: string;
  format?: FormatName;
  output?: string;
  polish: boolean;
  force?: boolean;
}

/** A call of `init`, once its options have been found right. */
interface Job extends InitOptions, Wishes {
  signal: AbortSignal;
}

export async function init(options: InitOptions): Promise<number> {
  const { output, runtime } = options;
  const format = formatFor(options.format, output);
  if (output !== undefined) assertNamedAs(format, await WRITERS[format](), output);
  assertOptions(options);
  const situation = await survey(options);
  if (options.list) {
    print(await templateList(situation, options.format));
    return EXIT.success;
  }

  const given = options.name ?? (output && nameInPath(output));
  const job: Job = {
    ...options,
    name: (given && slugOf(given)) || undefined,
    situation,
    signal: abortOnSignals().signal,
    destinationOf: (name) => ({ path: output ?? USUAL_PATHS[format].pathFor(name), format, runtime }),
  };
  try {
    return await (job.describe === undefined || situation.model.lacks ? fromTemplate(job) : fromDescription(job));
  } catch (error) {
    if (!(error instanceof NoAnswer)) throw error;
    if (job.signal.aborted) return exitCodeOfSignal(job.signal.reason);
    tell(printable(`${error.message}\nNothing was written. Without --describe, \`wfc init\` needs no model.`));
    return EXIT.failure;
  }
}

function assertOptions({ template, provider, model, runtime, name, describe }: InitOptions): void {
  const ids = TEMPLATES.map(({ id }) => id);
  if (template !== undefined && !ids.includes(template))
    throw new UsageError(`There is no template ${template}. ${suggest(template, ids)}`);
  if (provider !== undefined && !PROVIDER_NAMES.includes(provider)) {
    if (!runtime) throw new UsageError(`There is no provider ${provider}. ${suggest(provider, PROVIDER_NAMES)}`);
    if (!model) throw new UsageError(`Name a model of ${provider}, with --model.`);
  }
  if (name !== undefined && !slugOf(name)) throw new UsageError("--name needs a letter or a digit.");
  if (describe?.trim() === "") throw new UsageError("--describe needs a description of the workflow.");
}

async function survey(wanted: Partial<Llm>): Promise<Situation> {
  const repository = await surveyRepository();
  try {
    return { repository, model: chooseModel(repository, wanted) };
  } catch (error) {
    throw error instanceof Refusal ? new UsageError(error.message) : error;
  }
}

function commissionOf({ situation, name, context, runtime, signal }: Job, destination: Destination): Commission {
  const { llm } = situation.model;
  const display = { paint: paintFor(isTerminal(STDERR)), print: tell };
  tell(`Asking ${[llm.provider, llm.model].filter(Boolean).join(", ")}.`);
  return { situation, destination, name, hint: context, consultation: { llm, runtime, signal, display } };
}

async function fromTemplate(job: Job): Promise<number> {
  const { situation } = job;
  const { template, markdown, lacks } = await chooseTemplate(job);
  const name = job.name ?? template.id;
  const destination = job.destinationOf(name);
  assertFree(destination.path, job.force);

  const { lacks: missingKey } = situation.model;
  if (job.describe !== undefined) {
    const wanted = job.provider ? missingKey : `a provider's key, such as ${missingKey}`;
    tell(`No model can draft it without ${wanted}. This is a template instead.`);
  } else if (job.context && !job.template && !isAbout(template, job.context)) {
    tell(
      "No template in this format is about that. `wfc init --list` shows them, and --describe has a model draft one.",
    );
  }
  let rendered = await render(renamed(markdown, name), destination);
  if (job.polish && !missingKey) {
    try {
      const reworded = await polish(renamed(markdown, name), commissionOf(job, destination));
      const polished = await render(reworded, destination);
      if (polished.text === undefined) throw new NoAnswer("The model's wording does not pass the checker.");
      rendered = polished;
    } catch (error) {
      if (!(error instanceof NoAnswer) || job.signal.aborted) throw error;
      tell(printable(`${error.message}\nThe template keeps its own wording.`));
    }
  }
  const advice = lacks.length > 0 ? `To run, it needs ${lacks.join(", and ")}. Then:` : "Next:";
  return save(rendered, destination, job, `from the template ${template.id}. ${advice}`);
}

async function fromDescription(job: Job): Promise<number> {
  const { describe = "", name, force } = job;
  const provisional = job.destinationOf(name ?? "draft");
  if (name || job.output) assertFree(provisional.path, force);
  const { markdown: example } = await chooseTemplate(job);
  const { markdown, ...rendered } = await draftWorkflow(describe, example, commissionOf(job, provisional));
  if (rendered.text === undefined) {
    tellDiagnostics(rendered.diagnostics);
    print(markdown.trimEnd());
    tell("No draft has passed the checker, so nothing was written. The last one is on stdout.");
    return EXIT.failure;
  }
  // The model's choice of a name must not cost the user a file, or the draft.
  const proposed = slugOf(frontmatterOf(markdown).get("name") ?? "") || "draft";
  const chosen = name ?? (job.output ? proposed : unusedName(proposed, (each) => job.destinationOf(each).path));
  const destination = job.destinationOf(chosen);
  const origin = "from the model's draft. Read it before you run it:";
  return save(await render(renamed(markdown, chosen), destination), destination, job, origin);
}

function save({ text, diagnostics }: Rendered, { path, runtime }: Destination, job: Job, origin: string): number {
  tellDiagnostics(diagnostics);
  if (job.signal.aborted) return exitCodeOfSignal(job.signal.reason);
  // Asking a model takes a while.
  assertFree(path, job.force);
  if (text === undefined || !writeFiles([{ path, text }], path)) return EXIT.failure;
  const commands = ["dryrun", "run"].map((command) => `  ${commandLine(command, path, { runtime })}`);
  tell([`Wrote ${shellQuote(path)}, ${origin}`, ...commands].join("\n"));
  return EXIT.success;
}
