import { Refusal } from "../errors.js";
import type { Meta } from "../workflow.js";

export function admitPrices(meta: Meta, budgetUsd: number | undefined): void {
  const model = meta.unpricedModels?.find(({ hasDollarLimit }) => hasDollarLimit || budgetUsd !== undefined);
  if (!model) return;
  throw new Refusal(
    `The price of ${model.name} is not known, so a budget in dollars cannot be kept.\n` +
      "Choose a model or agent CLI whose cost is known, or drop the limit in dollars. A Markdown workflow can also give " +
      "`price: { input: …, output: … }` (dollars per million tokens) in its `llm` settings or agent step.",
  );
}
