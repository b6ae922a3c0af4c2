import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { plural, printable } from "../../runtime-lib/progress/format.js";
import { paintFor } from "../../runtime-lib/progress/paint.js";
import { isTerminal, STDOUT } from "../../runtime-lib/script/streams.js";
import { Diagnostics } from "../diagnostics/diagnostics.js";
import { workflowOfFolder } from "../frontends/sources.js";
import { Coverage } from "../hosts/test/coverage.js";
import { readFixture } from "../hosts/test/fixture.js";
import { verdictAsText } from "../hosts/test/report.js";
import { hasPassed, runFixture, type Verdict } from "../hosts/test/run-fixture.js";
import type { CompileOptions } from "../pipeline/compile.js";
import { isCompanionFile } from "../support/file-paths.js";
import { UsageError } from "../support/usage-error.js";
import { openWorkflow } from "./open-workflow.js";
import { EXIT, print, tellDiagnostics } from "./output.js";

export interface TestOptions extends CompileOptions {
  fixture?: string[];
  allowCommands?: boolean;
  runsDir?: string;
  verbose?: boolean;
  json?: boolean;
}

const NAMES_SHOWN = 20;
const UNREADABLE: Verdict = { faults: ["The fixture has errors."], mismatches: [], calls: [] };

export async function test(file: string, options: TestOptions): Promise<number> {
  const { runtime, allowCommands, runsDir, verbose, json } = options;
  const workflow = await openWorkflow(file, { runtime, hosting: "test" });
  if (!workflow) return EXIT.failure;
  const paths = options.fixture?.flatMap(fixturesAt) ?? fixturesBeside(workflowOfFolder(file) ?? file);
  const stepTable = await workflow.stepTable();
  const coverage = stepTable && new Coverage(stepTable);
  const paint = paintFor(isTerminal(STDOUT));

  const reports = [];
  for (const path of paths) {
    const diagnostics = new Diagnostics();
    const fixture = readFixture(path, stepTable, diagnostics);
    tellDiagnostics(diagnostics);
    const bench = { controls: workflow.controls, stepTable, coverage, allowCommands, runsDir };
    const verdict = fixture ? await runFixture(fixture, bench) : UNREADABLE;
    reports.push({ fixture: path, pass: hasPassed(verdict), ...verdict });
    const name = runsDir !== undefined && verdict.result ? `${path}  ${verdict.result.run_id}` : path;
    if (!json)
      print(verdictAsText(name, verdict, paint, { showsCalls: verbose || paths.length === 1, showsAll: verbose }));
  }

  const failed = reports.filter(({ pass }) => !pass).length;
  const missed = coverage?.missed();
  if (json) {
    print(JSON.stringify({ pass: failed === 0, fixtures: reports, not_reached: missed }, null, 2));
  } else {
    const total = `${plural(reports.length - failed, "fixture")} passed${failed > 0 ? `, ${failed} failed` : ""}.`;
    const gaps = [listed("Steps not reached", missed?.steps), listed("Arms not taken", missed?.arms)];
    print(["", total, ...gaps.flat()].join("\n"));
  }
  return failed === 0 ? EXIT.success : EXIT.failure;
}

function listed(title: string, names: string[] = []): string[] {
  const more = names.length > NAMES_SHOWN ? `, and ${names.length - NAMES_SHOWN} more` : "";
  return names.length > 0 ? [printable(`${title}: ${names.slice(0, NAMES_SHOWN).join(", ")}${more}`)] : [];
}

function fixturesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  return filesIn(path, (name) => /\.json$/i.test(name), `${path} holds no .json file.`);
}

function fixturesBeside(file: string): string[] {
  const stem = `${basename(file).replace(/(?<=.)\..*$/, "")}.`;
  const problem = `There is no ${stem}fixture.json beside ${file}. Name one with --fixture, or make one with \`wfc run --record-fixture\`.`;
  return filesIn(dirname(file), (name) => name.startsWith(stem) && /\.fixture\.json$/i.test(name), problem);
}

function filesIn(folder: string, isWanted: (name: string) => boolean, whenNone: string): string[] {
  const names = readdirSync(folder)
    .filter((name) => !isCompanionFile(name) && isWanted(name))
    .sort();
  if (names.length === 0) throw new UsageError(whenNone);
  return names.map((name) => join(folder, name));
}
