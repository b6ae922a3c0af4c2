import { Answers } from "../engine/answers.js";
import { sharedController } from "../engine/deadline.js";
import type { Session } from "../engine/session.js";
import { noPaint } from "../progress/paint.js";
import { Progress } from "../progress/progress.js";
import type { Terms } from "./protocol.js";

interface Parts
  extends Pick<Session, "id" | "journal" | "environment">,
    Partial<Pick<Session, "host" | "donor" | "facilities">> {
  print(line: string): void;
  /** Answers that no step has taken yet. */
  given?: Map<string, unknown>;
}

/** The session that the `open` activity began, as the workflow or a later activity has it. */
export function joinSession(terms: Terms, { print, given = new Map(), ...parts }: Parts): Session {
  const { journal } = parts;
  const { secrets } = parts.environment;
  const { mark, openedAt, startedAt, keep = [], verbosity } = terms;
  const progress = new Progress({ paint: noPaint, print }, journal.history, secrets, verbosity, startedAt);
  return {
    facilities: [],
    ...parts,
    progress,
    answers: new Answers(given, journal, secrets, progress, undefined),
    controller: sharedController(),
    mark,
    openedAt,
    keep,
    selection: terms,
    artifacts: journal.unpack(terms.artifacts) as string | undefined,
    yieldedAt: startedAt,
  };
}
