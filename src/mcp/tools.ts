// The server's tools: three for any workflow of the project, and one for each skill.
import type { CallToolResult, Tool } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { DEFAULT_RUNS_FOLDER, existingRunFolder, readHistory } from "../../runtime-lib/journal/runs.js";
import { text } from "../../runtime-lib/values.js";
import { listSkills, type Skill } from "../frontends/project-skills.js";
import { type JsonSchema, schemaOfType } from "../ir/schema.js";
import type { CompileOptions } from "../pipeline/compile.js";
import { redactedPayloads } from "../support/redacted-payloads.js";
import { runtimeFlag } from "../support/spawn-wfc.js";
import { type Call, callWfc } from "./call-wfc.js";
import { pathInProject, readInProject, workflowInProject } from "./project.js";

/** What the model APIs behind clients take as a tool's name, with room for the prefix that a client adds. */
const LONGEST_NAME = 48;
const WAITING =
  "If `status` is `halted_on_input`, put each question in `waiting` to the user, and pass their answers to runeflow_resume.";

export interface Settings extends CompileOptions {
  runsDir?: string;
}

export interface ServedTool {
  definition: Tool;
  call(args: Record<string, unknown>, call: Call): Promise<CallToolResult>;
}

const skillPath = z.string().describe("The workflow's file, from the project's root.");
const runsDir = z.string().optional().describe("A folder in the project, for the run's journal.");
const answers = z
  .record(z.string(), z.unknown())
  .optional()
  .describe("The user's answers, by the `path` of each gate.");
const stepPaths = (what: string) => z.array(z.string()).optional().describe(`The paths of finished steps ${what}.`);

const RUN = z.strictObject({
  skill_path: skillPath,
  inputs: z.record(z.string(), z.unknown()).optional().describe("The workflow's inputs."),
  answers,
  run_id: z
    .string()
    .optional()
    .describe("An ID of your own. A second call with it continues the run, and repeats nothing."),
  runs_dir: runsDir,
});

const RESUME = z.strictObject({
  skill_path: skillPath,
  run_id: z.string().optional().describe("Default: the workflow's latest run."),
  answers,
  rerun: stepPaths("to run again"),
  keep: stepPaths("whose results still count, although the steps have changed"),
  runs_dir: runsDir,
});

/** The tools that do not depend on the project's skills. */
export function generalTools(settings: Settings): ServedTool[] {
  return [
    declare(
      {
        name: "runeflow_run",
        description: `Runs a workflow of this project, and gives { status, run_id, outputs }. ${WAITING}`,
        outputSchema: resultSchema({}),
      },
      RUN,
      async (args, call) => start(await withVettedPath(args), settings, call),
    ),
    declare(
      {
        name: "runeflow_resume",
        description: `Continues a run that waits, has failed or was stopped. Finished steps do not run again. ${WAITING}`,
        outputSchema: resultSchema({}),
      },
      RESUME,
      async ({ run_id, rerun, keep, ...args }, call) => {
        const resume = run_id ? `--resume=${run_id}` : "--resume";
        return run(
          await withVettedPath(args),
          [resume, ...flags("rerun", rerun), ...flags("keep", keep)],
          settings,
          call,
        );
      },
    ),
    declare(
      {
        name: "runeflow_validate",
        description:
          "Checks a workflow of this project, and runs nothing. Gives { valid, issues }, each with its place and a fix.",
        annotations: { readOnlyHint: true, openWorldHint: false },
      },
      z.strictObject({ skill_path: skillPath }),
      async ({ skill_path }, call) => {
        const file = await workflowInProject(skill_path);
        const report = await callWfc(["check", file, "--format=json", ...runtimeFlag(settings.runtime)], call);
        return resultOf(report, !report.valid);
      },
    ),
  ];
}

/** As the skills are now. One that cannot be read has no inputs to offer, and is left out. */
export function skillTools(settings: Settings, others: ServedTool[]): ServedTool[] {
  const taken = new Set(others.map(({ definition }) => definition.name));
  return listSkills(readInProject).flatMap((skill) => {
    if (skill.problem) return [];
    const plain = skill.name.replace(/[^\w-]+/g, "_").slice(0, LONGEST_NAME);
    let name = plain;
    for (let number = 2; taken.has(name); number++) name = `${plain}_${number}`;
    taken.add(name);
    return {
      definition: describeSkill(name, skill),
      call: async (inputs, call) => start(await withVettedPath({ skill_path: skill.path, inputs }), settings, call),
    };
  });
}

function describeSkill(name: string, skill: Skill): Tool {
  const { description = `Runs the workflow ${skill.path}.`, inputs, outputs } = skill.workflow ?? {};
  return {
    name,
    title: skill.name,
    description,
    inputSchema: { ...inputs?.json, type: "object", ...(inputs && { additionalProperties: false }) },
    // From the type, as a `$ref` would point elsewhere once the schema is inside another.
    outputSchema: resultSchema(outputs ? { anyOf: [schemaOfType(outputs.type), { type: "null" }] } : {}),
  };
}

function declare<Args>(
  definition: Omit<Tool, "inputSchema">,
  schema: z.ZodType<Args>,
  perform: (args: Args, call: Call) => Promise<CallToolResult>,
): ServedTool {
  return {
    definition: { ...definition, inputSchema: z.toJSONSchema(schema, { target: "draft-7" }) as Tool["inputSchema"] },
    async call(args, call) {
      const { data, error } = schema.safeParse(args);
      if (error) throw new Error(z.prettifyError(error));
      return perform(data, call);
    },
  };
}

async function withVettedPath<Args extends { skill_path: string }>(args: Args): Promise<Args> {
  return { ...args, skill_path: await workflowInProject(args.skill_path) };
}

const flags = (name: string, values: string[] | string = []) => [values].flat().map((value) => `--${name}=${value}`);

/** Inputs go through stdin, which takes any size and shows in no list of processes. */
function start({ inputs = {}, run_id, ...args }: z.infer<typeof RUN>, settings: Settings, call: Call) {
  return run(args, ["--input=@-", ...flags("run-id", run_id)], settings, call, JSON.stringify(inputs));
}

async function run(
  { skill_path, answers = {}, runs_dir }: Pick<z.infer<typeof RUN>, "skill_path" | "answers" | "runs_dir">,
  more: string[],
  settings: Settings,
  call: Call,
  stdin?: string,
): Promise<CallToolResult> {
  const runsFolder = runs_dir === undefined ? settings.runsDir : pathInProject(runs_dir);
  const args = [
    ...["run", skill_path, "--json", ...runtimeFlag(settings.runtime)],
    ...flags("runs-dir", runsFolder),
    ...Object.entries(answers).map(([path, answer]) => `--answer=${path}=${text(answer)}`),
    ...more,
  ];
  const result = await callWfc(args, call, stdin);
  if (result.status === "success")
    return resultOf({ ...result, outputs: redactedOutputs(runsFolder, String(result.run_id)) }, false);
  const isWaiting = result.status === "halted_on_input";
  const resume = { skill_path, run_id: result.run_id, runs_dir };
  return resultOf({ ...result, resume, ...(isWaiting && { next: WAITING }) }, !isWaiting);
}

/** A script prints its outputs as they are. These go to a model, so they are the journal's, which holds no secret. */
function redactedOutputs(runsFolder: string | undefined, id: string): unknown {
  const folder = existingRunFolder(runsFolder ?? DEFAULT_RUNS_FOLDER, id);
  return redactedPayloads(folder).unpack(readHistory(folder).end?.outputs);
}

/** Not every client shows its model the structured form. */
function resultOf(value: Record<string, unknown>, isError: boolean): CallToolResult {
  return { content: [{ type: "text", text: JSON.stringify(value) }], structuredContent: value, isError };
}

function resultSchema(outputs: JsonSchema): Tool["outputSchema"] {
  return {
    type: "object",
    properties: {
      run_id: { type: "string" },
      status: { enum: ["success", "halted_on_input", "halted_on_error", "failed", "canceled"] },
      outputs,
      error: { type: "object" },
      waiting: { type: "array", items: { type: "object" } },
      resume: { type: "object", description: "The arguments with which runeflow_resume continues the run." },
    },
    required: ["run_id", "status"],
  };
}
