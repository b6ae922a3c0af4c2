import type { Recorded } from "../../../runtime-lib/journal/history.js";
import { field } from "../../../runtime-lib/values.js";
import type { Place, StepTable } from "../step-table.js";

/** The steps and arms that the runs so far have taken. */
export class Coverage {
  private readonly arms = new Map<Place, Set<string>>();

  constructor(private readonly stepTable: StepTable) {}

  add(run: Recorded): void {
    for (const [path, { finish }] of run.history.steps) {
      const place = this.stepTable.at(path);
      if (!place) continue;
      const arms = this.arms.get(place) ?? new Set();
      this.arms.set(place, arms);
      if (finish?.status === "failed" && !(place.step.fanOut && path.endsWith("]"))) arms.add("fallback");
      if (place.step.kind === "branch" && finish?.status === "success")
        arms.add(field(run.unpack(finish.outputs), "matched") ? "then" : "else");
    }
  }

  /** Arms are named only for steps that were reached. */
  missed(): { steps: string[]; arms: string[] } {
    const { places } = this.stepTable;
    return {
      steps: places.filter((place) => !this.arms.has(place)).map(({ name }) => name),
      arms: places.flatMap((place) =>
        armsOf(place).flatMap((arm) => (this.arms.get(place)?.has(arm) === false ? `${place.name}: ${arm}` : [])),
      ),
    };
  }
}

function armsOf({ step }: Place): string[] {
  if (step.kind === "branch") return ["then", "else"];
  return step.fallback ? ["fallback"] : [];
}
