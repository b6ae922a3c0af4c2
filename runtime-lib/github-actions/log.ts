// A script's log under GitHub Actions.
import type { Display } from "../progress/display.js";
import { printable } from "../progress/format.js";
import { filterOutput, logLine, logUnfiltered } from "../script/streams.js";
import { defuse, workflowCommand } from "./commands.js";

/** From here on, only this module can write a command. The author's code may well print what a step gave it. */
export function guardLog(): void {
  filterOutput(defuse);
  for (const stream of [process.stdout, process.stderr]) {
    const write = stream.write.bind(stream);
    stream.write = (chunk: string | Uint8Array, ...rest: []) => {
      const text = `${Buffer.from(chunk)}`;
      const safe = defuse(text);
      return write(safe === text ? chunk : safe, ...rest);
    };
  }
}

export const group: Display["group"] = (title, lines) => {
  logUnfiltered(workflowCommand("group", title));
  for (const line of lines) logLine(line);
  logUnfiltered(workflowCommand("endgroup"));
};

export function annotate(level: "error" | "notice", title: string, message: string): void {
  logUnfiltered(workflowCommand(level, printable(message), { title }));
}
