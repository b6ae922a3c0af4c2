import { existsSync } from "node:fs";
import { basename, relative, resolve, sep } from "node:path";
import picomatch from "picomatch";
import { isInside } from "../support/file-paths.js";

/** Huge, and changed by tools. A pattern reaches into them only by naming them. */
const PASSED_OVER = ["node_modules", ".git"];

/** One pattern. Without a wildcard, it stands for a file, or for a folder and all in it. */
class Pattern {
  /** The absolute path of the part before the first wildcard. */
  readonly base: string;
  private readonly rest: string;
  private readonly matchesRest: (path: string) => boolean;

  constructor(text: string, dot: boolean) {
    // Web frameworks have folders such as `[id]`.
    const { base, glob } = existsSync(text) ? { base: text, glob: "" } : picomatch.scan(text);
    this.base = resolve(base.replace(/\\(?=\W)/g, ""));
    this.rest = glob || "**";
    this.matchesRest = picomatch(this.rest, { dot });
  }

  matches(path: string): boolean {
    if (path === this.base) return this.rest === "**";
    return isInside(path, this.base) && this.matchesRest(relative(this.base, path));
  }

  /** For a folder whose parent may hold a match. */
  mayMatchUnder(folder: string): boolean {
    if (isInside(this.base, folder)) return true;
    if (!isInside(folder, this.base)) return false;
    const name = basename(folder);
    if (PASSED_OVER.includes(name)) return this.rest.split(/[/{,}]/).includes(name);
    if (name.startsWith(".") && !/(^|[/{,(|])\./.test(this.rest)) return false;
    return this.rest.includes("**") || relative(this.base, folder).split(sep).length < this.rest.split("/").length;
  }
}

/** Patterns from the current folder, of which those that begin with `!` take files out again. Paths are absolute. */
export class Globs {
  private readonly included: Pattern[];
  private readonly excluded: Pattern[];

  /** With `dot`, a wildcard also matches a hidden name. */
  constructor(patterns: string[], { dot = false } = {}) {
    this.included = patterns.filter((text) => !text.startsWith("!")).map((text) => new Pattern(text, dot));
    this.excluded = patterns.filter((text) => text.startsWith("!")).map((text) => new Pattern(text.slice(1), true));
  }

  get bases(): string[] {
    return this.included.map(({ base }) => base);
  }

  matches(path: string): boolean {
    return this.included.some((each) => each.matches(path)) && !this.excluded.some((each) => each.matches(path));
  }

  mayMatchUnder(folder: string): boolean {
    return this.included.some((each) => each.mayMatchUnder(folder));
  }
}
