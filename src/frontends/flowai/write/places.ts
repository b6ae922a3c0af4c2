// A node's ID and phase, which together name its folder.
import { allSteps } from "../../../ir/walk.js";
import type { Step } from "../../../ir/workflow.js";
import { loseField } from "../../shared/losses.js";
import type { Conversion } from "../../writer.js";
import { TAKEN, USABLE_ID, USABLE_PHASE_PART } from "../folders.js";

export interface Place {
  name: string;
  phase?: string;
  folder: string;
}

/** Braces and outer spaces could not stand in `{{input.ID}}`. */
const AWKWARD = /[/\\[\],={}\p{Cc}]|^\s|\s$/gu;

const isFree = (folder: string) => !TAKEN.includes(folder.toLowerCase());

export class Places {
  private readonly taken: Set<string>;

  constructor(private readonly conversion: Conversion) {
    this.taken = new Set(allSteps(conversion.workflow).map(({ id }) => id));
  }

  /** `isInLoop`: two loops may each have a node of one name, which the IR tells apart by a number. */
  of(step: Step, isInLoop: boolean): Place {
    const { id, folder } = step;
    if (folder !== undefined) {
      const phases = folder.split("/");
      const name = phases.pop() ?? "";
      const isOwn = name === id || (isInLoop && name === id.replace(/-\d+$/, ""));
      const isUsable = USABLE_ID.test(name) && phases.every((part) => USABLE_PHASE_PART.test(part));
      if (isOwn && isUsable && isFree(phases[0] ?? name)) return { name, phase: phases.join("/") || undefined, folder };
      loseField(this.conversion.lose, step, "folder", "A flowai node's folder is named by its phase and its ID.");
    }
    const plain = id.replace(AWKWARD, "-");
    const name = plain === id && USABLE_ID.test(id) && isFree(id) ? id : this.fresh(`${plain}-node`);
    return { name, folder: name };
  }

  fresh(wanted: string): string {
    let name = wanted;
    for (let count = 2; this.taken.has(name); count++) name = `${wanted}-${count}`;
    this.taken.add(name);
    return name;
  }
}
