import type { Attempt, Place, Product, Task } from "../engine/action.js";
import { messageOf, StepError, verificationError } from "../errors.js";
import { parseExactJson } from "../exact-json.js";
import { type Command, describeExit, runCommand } from "../processes/command.js";
import type { ProcessResult } from "../processes/spawn.js";
import { variablesOf } from "../processes/variables.js";
import { conform, shapeValidator, type Validator } from "../validator.js";
import { isRecord, text } from "../values.js";

/** What a shell reports for a command that it cannot run. */
const CANNOT_RUN = 126;

const PARSERS = {
  text: (stdout: string) => stdout.trim(),
  lines: (stdout: string) => stdout.split(/\r?\n/).filter((line) => line !== ""),
  json: (stdout: string) => parseExactJson(stdout.trim()),
};

const isText = (value: unknown) => typeof value === "string";

/** For a result that a person gives in place of an interrupted command's. */
const SHAPES = {
  text: shapeValidator("string", isText),
  lines: shapeValidator("[string]", (value) => Array.isArray(value) && value.every(isText)),
  json: undefined,
  whole: shapeValidator(
    "{ stdout: string, stderr: string, exit_code: integer }",
    (value) => isRecord(value) && isText(value.stdout) && isText(value.stderr) && Number.isInteger(value.exit_code),
  ),
};

interface ShellSettings extends Command {
  cwd?: string;
  env?: Record<string, unknown>;
  stdin?: unknown;
  parse?: keyof typeof PARSERS;
  validate?: Validator;
  /** Any exit code is a result. Only a command that a signal ended has failed. */
  anyExit?: boolean;
}

export function shell<T>(settings: ShellSettings): Task<T> {
  const { values, cwd, parse, validate } = settings;
  const env = settings.env && variablesOf(settings.env);
  const stdin = settings.stdin === undefined ? undefined : text(settings.stdin);
  const place: Place = { cwd, env };
  const resultOf = (result: ProcessResult) => (parse ? PARSERS[parse](result.stdout) : result);
  const judge = (result: ProcessResult, attempt: Attempt): Product<T> => {
    attempt.log(result.stderr);
    if (result.exit_code !== 0 && !(settings.anyExit && result.exit_code <= 128)) {
      const message = describeExit(attempt, "The command", result);
      throw new StepError({ name: "CommandError", message, reason: "verification_failed" }, { output: result });
    }
    let parsed: unknown;
    try {
      parsed = resultOf(result);
    } catch (error) {
      // The parser's own message quotes a few characters, which could be part of a secret.
      const where = /position \d+/.exec(messageOf(error));
      throw verificationError(
        describeExit(attempt, `The output is not JSON${where ? ` (${where})` : ""}. The command`, result),
      );
    }
    const reject = (problems: string) => verificationError(`The output does not match \`out\`: ${problems}.`, result);
    return { value: conform<T>(parsed, validate, reject), text: result.stdout };
  };
  return {
    kind: "shell",
    effect: "local",
    inputs: { values, cwd, env, stdin },
    place,
    validate: validate ?? SHAPES[parse ?? "whole"],
    perform: async (attempt) => judge(await runCommand(attempt, settings, { stdin, ...place }), attempt),
    judge,
    resultFrom: (stdout) => resultOf({ stdout, stderr: "", exit_code: 0 }),
    resultAfter: (message, output) =>
      (isRecord(output) ? output : { stdout: "", stderr: message, exit_code: CANNOT_RUN }) as T,
  };
}
