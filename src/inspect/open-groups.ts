import { GROUP_KINDS } from "../../runtime-lib/journal/records.js";
import { enclosingPaths } from "../../runtime-lib/paths.js";

const scopeOf = (path: string) => enclosingPaths(path).at(-2) ?? "";

/** The groups that have begun and not ended. They tell which one holds a step, where no outline does. */
export class OpenGroups {
  private readonly paths = new Set<string>();
  /** A `parallel` adds nothing to its steps' paths, so it is found by the scope that it shares with them. */
  private readonly parallels = new Map<string, Set<string>>();

  begin(path: string, kind: string): void {
    if (GROUP_KINDS.includes(kind)) this.paths.add(path);
    if (kind === "parallel")
      this.parallels.set(scopeOf(path), (this.parallels.get(scopeOf(path)) ?? new Set()).add(path));
  }

  end(path: string): void {
    if (this.paths.delete(path)) this.parallels.get(scopeOf(path))?.delete(path);
  }

  has(path: string): boolean {
    return this.paths.has(path);
  }

  /** The innermost one. */
  around(path: string): string | undefined {
    if (this.paths.size === 0) return undefined;
    // The steps of a flow that another has dispatched are `dispatch-1--run-2`.
    const dispatches = Array.from(path.matchAll(/--/g), ({ index }) => path.slice(0, index));
    const outer = [...enclosingPaths(path).slice(0, -1), ...dispatches, ...(this.parallels.get(scopeOf(path)) ?? [])];
    return outer.findLast((group) => this.paths.has(group));
  }
}
