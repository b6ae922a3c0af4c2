import type { RunOptions, RunResult } from "../api.js";
import { execute } from "../engine/execute.js";
import type { Facility } from "../engine/facility.js";
import { Waiting } from "../errors.js";
import { divertStdout, flushingOutput, onFault } from "../script/authored-code.js";
import { type Controls, controlsOf } from "../script/controls.js";
import { isMain, start } from "../script/main.js";
import { type Meta, type Workflow, workflow } from "../workflow.js";
import type { Verdict } from "./calls/done.js";
import { HUMAN_GATES } from "./calls/human.js";
import { Execution } from "./execution.js";
import { FlowError } from "./failures.js";
import { INPUT_META, type Inputs } from "./input.js";
import type { Kit } from "./kit.js";
import { Lanes } from "./lanes.js";
import { type FlowFile, loadFlow } from "./load.js";

/** What the compiler knows of a flow without running its code. */
export interface FlowProgram {
  root: FlowFile;
  kit: Kit;
  meta: Pick<Meta, "programs" | "plan" | "compiler">;
  /** Whether it may call `f.human`. */
  asks: boolean;
  facilities(): Facility[];
}

type Run = (input?: unknown, options?: RunOptions) => Promise<RunResult<Verdict>>;

/** Gives the script's `run`, and starts the flow if the module at `url` is the one that Node was started with. */
export function flowScript(program: FlowProgram, url: string): Run {
  if (isMain(url)) start(asCommand(program));
  return async (input, options) =>
    execute(await workflowOf(program), input === undefined ? undefined : { input }, options);
}

export const flowControls = (program: FlowProgram): Controls =>
  controlsOf(
    () => workflowOf(program),
    () => asCommand(program),
  );

function asCommand(program: FlowProgram): Promise<Workflow<Inputs, Verdict>> {
  if (process.argv.includes("--json")) divertStdout();
  const facilities = () => [...program.facilities(), flushingOutput];
  return workflowOf({ ...program, facilities }, watchForFaults());
}

function watchForFaults(): AbortSignal {
  const controller = new AbortController();
  onFault(
    (error) => controller.abort(FlowError.from(error)),
    () => new FlowError("missing_completion", "The flow waits for a promise that nothing is left to settle."),
  );
  return controller.signal;
}

async function workflowOf(program: FlowProgram, fault?: AbortSignal): Promise<Workflow<Inputs, Verdict>> {
  const flow = await loadFlow(program.root);
  const { name, budget } = flow;
  return workflow<Inputs, Verdict>(
    { ...program.meta, ...INPUT_META, name, budget, gates: program.asks ? [HUMAN_GATES] : [] },
    async (scope, { input }) => {
      fault?.throwIfAborted();
      const execution = new Execution(flow, { kit: program.kit, lanes: new Lanes(), fault }, scope, input);
      const verdict = await execution.run();
      if (verdict.completionReason !== "needs_human") return verdict;
      const prompt = `[needs_human] ${verdict.completionDetail ?? "The flow has handed its work to a person."}`;
      throw new Waiting([{ path: execution.verdictId, prompt, choices: [] }]);
    },
    program.facilities,
  );
}
