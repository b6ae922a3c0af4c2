import { dirname, resolve, sep } from "node:path";
import { relativeAcrossLinks } from "../../../support/file-paths.js";
import type { Conversion } from "../../writer.js";
import { rootAround } from "../project.js";
import { Plan } from "./plan.js";

/** What is known of the whole workflow while its nodes are written. */
export class Scope {
  readonly plan: Plan;
  /** The inputs that have been written as `{{args.name}}` so far. */
  readonly args = new Set<string>();
  readonly longestFolder: number;
  private readonly folder: string;
  private readonly root: string;

  constructor(readonly conversion: Conversion) {
    this.plan = new Plan(conversion);
    this.longestFolder = [...this.plan.byFolder.keys()].reduce((most, { length }) => Math.max(most, length), 0);
    this.folder = dirname(resolve(conversion.out));
    this.root = rootAround(this.folder);
  }

  get isAtRoot(): boolean {
    return this.folder === this.root;
  }

  /** How the result names a file that is built in. */
  include(path: string): { call: "file" | "flow_file"; path: string } {
    const from = (base: string) => relativeAcrossLinks(base, path).replaceAll(sep, "/");
    const near = from(this.folder);
    return near.startsWith("../") ? { call: "file", path: from(this.root) } : { call: "flow_file", path: near };
  }
}
