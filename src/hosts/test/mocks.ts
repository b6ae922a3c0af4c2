// The host of a test: a fixture's mocks in place of all that would touch the world.
import type { Reason } from "../../../runtime-lib/api.js";
import type { Attempt, Product, Task } from "../../../runtime-lib/engine/action.js";
import type { Host, Work } from "../../../runtime-lib/engine/host.js";
import { messageOf } from "../../../runtime-lib/errors.js";
import type { Controls } from "../../../runtime-lib/script/controls.js";
import { conform, shapeValidator } from "../../../runtime-lib/validator.js";
import { field, isRecord, text } from "../../../runtime-lib/values.js";
import { fieldOf } from "../../ir/members.js";
import { ANY } from "../../ir/types.js";
import { shownCommand } from "../shown-command.js";
import { harmless, onlyComputes } from "../simulation.js";
import { nameOf, type Place, type StepTable } from "../step-table.js";
import { type Fixture, type Section, spellingsOf } from "./fixture.js";

export interface Call {
  section: Section;
  path: string;
  tool?: string;
  /** As `expect.calls` spells it. */
  given: unknown;
}

const SILENT_SUCCESS = { stdout: "", stderr: "", exit_code: 0 };

const isProcessResult = shapeValidator(
  "{ stdout?: string, stderr?: string, exit_code?: integer }",
  (value) =>
    typeof field(value, "stdout") === "string" &&
    typeof field(value, "stderr") === "string" &&
    Number.isInteger(field(value, "exit_code")),
);

const isSummary = shapeValidator(
  "{ summary: string, artifacts?: [string] }",
  (value) => typeof field(value, "summary") === "string" && Array.isArray(field(value, "artifacts")),
);

/** Where a fixture keeps the mocks for a task of this kind. A model step may be carried out by an agent CLI. */
export function sectionOf(kind: string, place: Place | undefined): Section | undefined {
  if (kind === "agent") return place?.step.kind === "llm" ? "llm" : "agent";
  return field({ tool: "tools", llm: "llm", shell: "cli" }, kind);
}

export class Mocks implements Host {
  readonly simulates = true;
  readonly calls: Call[] = [];
  /** What is wrong with the fixture. The first ends the run, so that no `fallback` can make it pass. */
  readonly faults: string[] = [];
  readonly controller = new AbortController();

  constructor(
    private readonly mocks: Fixture["mocks"],
    private readonly stepTable: StepTable | undefined,
    private readonly errors: Controls["errors"],
    private readonly allowsCommands: boolean,
  ) {}

  adapt<T>(path: string, work: Work<T>): Work<T> {
    const { action: task } = work;
    const place = this.stepTable?.at(path);
    const section = sectionOf(task.kind, place);
    if ("enter" in task || (!section && onlyComputes(task, place))) return harmless(work);
    if (!section) throw this.fault(`The step ${path} is of a kind that cannot be mocked.`);
    const tool = place?.step.kind === "tool" ? place.step.tool.text : undefined;
    const keys = [path, nameOf(path), place?.step.id, tool].filter((key) => key !== undefined);
    const [mock] = this.lookUp(section, keys);
    return harmless(work, (attempt) => {
      this.calls.push({ section, path, tool, given: callOf(section, path, task, place) });
      if (mock !== undefined) return this.play(mock, task, attempt, place);
      if (onlyComputes(task, place) || (section === "cli" && this.allowsCommands)) return task.perform(attempt);
      const hint = section === "cli" ? ", or pass --allow-commands" : "";
      throw this.fault(`The step ${path} has no mock. Add ${JSON.stringify(nameOf(path))} to mocks.${section}${hint}.`);
    });
  }

  read(path: string, name: string, fromDisk: () => string): string {
    const [mock] = [path, nameOf(path)].flatMap((key): unknown => field(field(this.mocks?.files, key), name) ?? []);
    return mock === undefined ? fromDisk() : text(mock);
  }

  /** The most specific first. */
  private lookUp(section: Section, keys: string[]): unknown[] {
    const mocks = keys.flatMap((key) => spellingsOf(section).map((name): unknown => field(this.mocks?.[name], key)));
    return mocks.filter((mock) => mock !== undefined);
  }

  private play<T>(mock: unknown, task: Task<T>, attempt: Attempt, place: Place | undefined): Product<T> {
    const series: unknown = field(mock, "$attempts");
    const given: unknown = Array.isArray(series) ? series[Math.min(attempt.number, series.length) - 1] : mock;
    if (field(given, "$error") !== undefined) throw this.failure(field(given, "$error"));
    const misfit = (problems: string) => this.fault(`The mock for ${attempt.path} does not fit the step: ${problems}.`);

    if (task.judge && tellsOfProcess(given, place))
      return task.judge(conform({ ...SILENT_SUCCESS, ...given }, isProcessResult, misfit), attempt);
    if (task.kind !== "agent" || (place && task.validate)) {
      return { value: conform<T>(given, task.validate, misfit) };
    }
    const reply = { artifacts: [], ...(isRecord(given) ? given : { summary: given }) };
    const value = conform<T & { summary: string }>(reply, isSummary, misfit);
    return { value, text: value.summary };
  }

  private failure(error: unknown): Error {
    const name: string = field(error, "name") ?? "Error";
    const reason: Reason = field(error, "reason") ?? "worker_error";
    return new this.errors.StepError({ name, message: messageOf(error), reason });
  }

  private fault(message: string): Error {
    this.faults.push(message);
    this.controller.abort();
    return new Error(message);
  }
}

/** A command's mock says what it printed and how it ended, unless it is the result that the step parses from that. */
function tellsOfProcess(mock: unknown, place: Place | undefined): mock is object {
  const isParsed = place?.step.kind === "shell" && place.step.parse !== undefined;
  const result = (isParsed && place.analysis.steps.get(place.step)?.ownResult) || ANY;
  const isDeclared = (key: string) => result.kind === "object" && fieldOf(result, key) !== undefined;
  return isRecord(mock) && Object.keys(mock).every((key) => Object.hasOwn(SILENT_SUCCESS, key) && !isDeclared(key));
}

function callOf(section: Section, path: string, { inputs }: Task<unknown>, place: Place | undefined): unknown {
  if (section === "tools") return inputs;
  if (section === "cli") return { command: shownCommand(inputs, place), stdin: field(inputs, "stdin") };
  return { step: path, prompt: field(inputs, "prompt"), input: field(inputs, "input") ?? {} };
}
