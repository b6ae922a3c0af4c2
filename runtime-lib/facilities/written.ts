// Brings the files of `file.write` steps to a checkout that lacks them. The steps pay nothing for it: the files are
// read when the run stops, and so with whatever later steps have done to them.
import { isUtf8 } from "node:buffer";
import { chmodSync, existsSync, readFileSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Facility } from "../engine/facility.js";
import type { Session } from "../engine/session.js";
import { shellQuote } from "../shell-quote.js";
import { field } from "../values.js";
import { identityOf, moveAside, replaceFile } from "../workspace/files.js";
import { isSetting } from "../workspace/settings.js";
import { writeFile } from "../write-file.js";

interface Copy {
  text: string;
  mode: number;
}

/** The run's `written.json`. */
interface Written {
  checkout: string;
  /** The journal's line at which the run stopped. */
  line: number;
  /** `null` for a file that was gone by then. */
  files: [path: string, copy: Copy | null][];
}

/** For a small script that is not meant to stop half-way, at a fifth of the size. */
export const nameLostWrites = (): Facility<unknown> => ({ open: noticeMissing });

export function carryWrites(): Facility<unknown> {
  return {
    open(session) {
      const { journal } = session;
      const file = recordOf(session);
      const left = existsSync(file) ? (journal.unpack(JSON.parse(readFileSync(file, "utf8"))) as Written) : undefined;
      if (left && isLost(session, left)) {
        for (const [path, copy] of left.files) if (copy) restore(session, path, copy);
        save(session, left.line, left.files);
      }
      noticeMissing(session, new Set(left?.files.flatMap(([path, copy]) => (copy ? [] : path))));
    },
    close(session, status) {
      if (status === "success") return;
      const files = [...writersOf(session).keys()].flatMap((path): Written["files"] => {
        const file = join(session.environment.cwd, path);
        const stats = statSync(file, { throwIfNoEntry: false });
        if (!stats?.isFile()) return [[path, null]];
        const bytes = readFileSync(file);
        // A file such as `.env` may hold secrets that the run does not know of.
        return isUtf8(bytes) && !isSetting(path) ? [[path, { text: bytes.toString(), mode: stats.mode }]] : [];
      });
      if (files.length > 0) save(session, session.journal.history.lines, files);
    },
  };
}

/** The run itself has removed the files in `gone`. */
function noticeMissing(session: Session, gone?: Set<string>): void {
  for (const [path, step] of writersOf(session)) {
    if (!gone?.has(path) && !existsSync(join(session.environment.cwd, path)))
      session.progress.notice(
        `${path}, which ${step} wrote, is not here. To write it again: --rerun ${shellQuote(step)}`,
      );
  }
}

/** The step that last wrote each file, by its path in the working folder. */
function writersOf({ journal, environment: { cwd } }: Session): Map<string, string> {
  const writers = new Map<string, string>();
  for (const [step, { start, finish }] of journal.history.steps) {
    if (start.kind !== "tool" || field(finish?.outputs, "written") !== true) continue;
    const file = resolve(cwd, String(journal.unpack(field(finish?.outputs, "path"))));
    if (file.startsWith(`${cwd}/`)) writers.set(relative(cwd, file), step);
  }
  return writers;
}

/** In the run's own checkout, anything less than the loss of all files is a person's or a later step's doing. */
function isLost({ journal, environment: { cwd } }: Session, { checkout, line, files }: Written): boolean {
  if (checkout !== identityOf(cwd)) return true;
  const hasGoneOn = [...journal.history.steps.values()].some(({ start }) => start.line > line);
  return !hasGoneOn && !files.some(([path]) => existsSync(join(cwd, path)));
}

function restore({ journal, environment: { cwd }, progress }: Session, path: string, { text, mode }: Copy): void {
  const file = join(cwd, path);
  const attic = join(journal.folder, "discarded", `${journal.history.lines}-replaced`);
  const isReplaced = existsSync(file);
  if (isReplaced && statSync(file).isFile() && readFileSync(file, "utf8") === text) return;
  if (isReplaced) moveAside(cwd, path, attic);
  writeFile(file, text);
  chmodSync(file, mode);
  const aside = isReplaced ? ` What was here is in ${relative("", attic)}.` : "";
  progress.notice(`${path} has been written again, as the run left it.${aside}`);
}

const recordOf = ({ journal }: Session) => join(journal.folder, "written.json");

function save(session: Session, line: number, files: Written["files"]): void {
  const written: Written = { checkout: identityOf(session.environment.cwd), line, files };
  replaceFile(recordOf(session), JSON.stringify(session.journal.pack(written)), { durable: true });
}
