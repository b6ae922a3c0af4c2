// A flow takes one JSON value of any shape. To the engine that is one input, named `input`.
import { existsSync } from "node:fs";
import { parseJson } from "../parse-json.js";
import { readJson } from "../script/arguments.js";
import type { Meta } from "../workflow.js";

export interface Inputs {
  input: unknown;
}

export const INPUT_META: Pick<Meta, "inputs" | "validateInputs" | "readInputs"> = {
  inputs: [
    {
      name: "input",
      type: "JSON",
      flag: "json",
      // The flow may well need it, so a `--run-id` without it means the recorded one, not the default.
      required: true,
      default: {},
      description: "The second parameter of the flow's body: all of --input.",
    },
  ],
  validateInputs(inputs) {
    const given = inputs as Inputs;
    if (given.input === undefined) given.input = {};
    return true;
  },
  readInputs(flag, argument = "{}") {
    const isFile = parseJson(argument) === undefined && existsSync(argument);
    return { input: readJson(flag, isFile ? `@${argument}` : argument) };
  },
};
