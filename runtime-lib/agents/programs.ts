import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import type { Facility } from "../engine/facility.js";
import { Refusal } from "../errors.js";
import type { AgentCli } from "./cli.js";

export interface AgentProgram {
  cli: AgentCli;
  /** A name on PATH, or a path from the folder that the script is started in, in place of the CLI's usual name. */
  program?: string;
}

const namesOf = ({ cli, program }: AgentProgram) => (program ? [program] : cli.programs);

export const findProgram = (agent: AgentProgram, path?: string) => findExecutable(namesOf(agent), path);

export function findExecutable(names: string[], path = ""): string | undefined {
  const candidates = names.flatMap((name) =>
    name.includes("/")
      ? resolve(name)
      : path
          .split(delimiter)
          .filter(Boolean)
          .map((folder) => resolve(folder, name)),
  );
  return candidates.find(isExecutable);
}

export function missingProgram(agent: AgentProgram): string {
  const [name = ""] = namesOf(agent);
  return `This workflow needs the agent CLI ${name}, which is ${name.includes("/") ? "missing or not executable" : "not on PATH"}.`;
}

/** Refuses a run whose agents are not installed. Which they are may depend on the inputs. */
export function requireAgents<Inputs>(agents: (inputs: Inputs) => AgentProgram[]): Facility<Inputs> {
  return {
    isFor: "agent",
    admit(environment, inputs) {
      const missing = agents(inputs).find((agent) => !findProgram(agent, environment.inherited.PATH));
      if (missing) throw new Refusal(missingProgram(missing));
    },
  };
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
