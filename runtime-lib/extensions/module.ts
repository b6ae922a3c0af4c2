// A runtime module's part in a run. It is evaluated before the first step, and not for `--help`, a test or a dry run.
import { rmSync } from "node:fs";
import { untilAborted } from "../engine/deadline.js";
import type { Facility } from "../engine/facility.js";
import type { Environment } from "../environment.js";
import { messageOf, Refusal, StepError } from "../errors.js";
import { didYouMean } from "../nearest.js";
import { divertStdout, flushingOutput, onFault } from "../script/authored-code.js";
import { RunContext, type WorkflowInfo } from "./context.js";
import { type BuiltInProviders, TRAITS } from "./current-call.js";
import { DEFAULT_LLMS } from "./default-runtime.js";
import { serving } from "./families.js";
import { HookCaller } from "./hooks.js";
import { type LoadedModule, loadModule } from "./load.js";
import { missingVariable } from "./variables.js";

/** A tool or provider that a step expects of the module. */
interface Expected {
  name: string;
  /** wfc has one of that name, which is used if the module has none, and may need this variable. */
  builtIn?: { needs?: string };
}

export interface ModuleUse {
  load(): Promise<unknown>;
  workflow: WorkflowInfo;
  tools?: Expected[];
  llms?: Expected[];
  providers?: BuiltInProviders;
}

export interface OpenModule extends LoadedModule {
  context: RunContext;
  providers: BuiltInProviders;
}

const modulesOfRun = new WeakMap<Environment, OpenModule>();

export const hasModule = (environment: Environment): boolean => modulesOfRun.has(environment);

export function moduleOf(environment: Environment): OpenModule {
  const module = modulesOfRun.get(environment);
  if (!module) throw new Error("The runtime module is not loaded.");
  return module;
}

export function runtimeModule({ load, workflow, tools = [], llms = [], providers = {} }: ModuleUse): Facility {
  const takenUpAt = Date.now();
  let module: OpenModule | undefined;
  let hooks: HookCaller | undefined;
  /** The folder of a new run that the module has refused, which `--resume` would prefer to an older one. */
  let unwanted: string | undefined;
  return {
    async open(session) {
      const { environment, command, controller, journal } = session;
      if (command) takeOverProcess(controller);
      // A module reads `process.env`, where the workflow's `secrets` from .env have yet to arrive.
      for (const [name, value] of Object.entries(environment.inherited)) if (value) process.env[name] ??= value;
      try {
        const loaded = await untilAborted(controller.signal, () => loadModule(load));
        module = { ...loaded, providers, context: new RunContext(session, workflow) };
        hooks = new HookCaller(module.hooks, module.context);
        modulesOfRun.set(environment, module);
        admit("tools", tools, module, environment);
        admit("llms", llms, module, environment);
      } catch (error) {
        const { header, steps } = journal.history;
        const isNew = steps.size === 0 && (header?.at ?? 0) >= takenUpAt;
        if (error instanceof Refusal && isNew) unwanted = journal.folder;
        throw error;
      }
    },
    skipped: (path) => void hooks?.skipped.push(path),
    around: (step, attempts) => (hooks ? hooks.around(step, attempts) : attempts()),
    async close(session, status) {
      await hooks?.reportSkipped(session.controller.signal);
      await flushingOutput.close?.(session, status);
    },
    async release() {
      if (unwanted) rmSync(unwanted, { recursive: true, force: true });
      if (!module) return;
      for (const plugin of module.plugins) {
        try {
          await plugin.close?.();
        } catch (error) {
          module.context.session.progress.notice(`Could not close ${plugin.name ?? "a plugin"}: ${messageOf(error)}`);
        }
      }
    },
  };
}

/** Not for a script that is only an import. */
function takeOverProcess(run: AbortController): void {
  divertStdout();
  onFault(
    (error) => run.abort(StepError.from(`The runtime module has failed: ${messageOf(error)}`)),
    () => new Error("It waits for a promise that nothing is left to settle."),
  );
}

function admit(part: "tools" | "llms", expected: Expected[], module: OpenModule, { settings }: Environment): void {
  const offered: Map<string, object> = module[part];
  for (const { name, builtIn } of expected) {
    const handler = serving(offered, name);
    if (!handler && !builtIn) {
      const what = part === "tools" ? "tool" : "provider";
      throw new Refusal(`The runtime module has no ${what} ${name}.${didYouMean(name, offered.keys())}`);
    }
    const [provider] = Object.entries(DEFAULT_LLMS).find(([, own]) => own === handler) ?? [];
    const ofHandler = provider ? module.providers[provider]?.keyVariable : handler && TRAITS.get(handler)?.needs;
    const needs = handler ? ofHandler : builtIn?.needs;
    if (needs && !settings[needs]) throw missingVariable("This workflow", needs);
  }
}
