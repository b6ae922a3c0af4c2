// Commands and checks that the engine runs outside any task's attempt, as tasks, so that an activity can run them.

import type { Check, Hook, Miss, Place, Probe, Task } from "../engine/action.js";
import { verificationError } from "../errors.js";
import { conform, type Validator } from "../validator.js";
import { enlist } from "./recipes.js";

const errand = <T>(perform: Task<T>["perform"]): Task<T> => ({
  kind: "errand",
  inputs: null,
  effect: "local",
  perform,
});

/** A `done_if`, or a group's hook. */
export const commandErrand = enlist("wfc.command", (command: Probe | Hook, place?: Place) =>
  errand(async (attempt) => ({ value: (await command(attempt, place)) ?? undefined })),
);

export const checkErrand = enlist("wfc.check", (check: Check, subject: Omit<Parameters<Check>[0], "attempt">) =>
  errand<Miss>(async (attempt) => ({ value: await check({ ...subject, attempt }) })),
);

export const conformErrand = enlist("wfc.conform", (value: unknown, validate: Validator) =>
  errand(() => ({ value: conform(value, validate, (problems) => verificationError(problems)) })),
);
