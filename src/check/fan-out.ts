import { type Expression, readsItem, someTerm } from "../ir/expressions.js";
import { formatExpression } from "../ir/format-expression.js";
import { itemOf } from "../ir/members.js";
import { ANY, arrayOf, INTEGER, NUMBER, STRING, union } from "../ir/types.js";
import type { FanOut, Step } from "../ir/workflow.js";
import { reportMismatch } from "./mismatch.js";
import { requireType, requireValue } from "./require.js";
import type { Scope } from "./scope.js";
import { indexIn, sure } from "./values.js";

/** Gives the scope of one item. */
export function enterFanOut(scope: Scope, step: Step, { items, concurrency, key }: FanOut): Scope {
  const list = requireValue(scope, items);
  const type = itemOf(list.type);
  if (!type) reportMismatch(scope, items, list.type, arrayOf(ANY), "`each`");
  if (concurrency) requireType(scope, concurrency, INTEGER, "`concurrency`");
  const item = { ...sure(type ?? ANY, `item of ${step.id}`), unchecked: list.unchecked };
  const inner = { ...scope, variables: { ...scope.variables, item, index: indexIn(step) } };
  if (key) {
    requireType(inner, key, union([STRING, NUMBER]), "`key`");
    checkKeysDiffer(scope, items, key);
  }
  return inner;
}

/** Where the items are not written out, the run checks this before any of them starts. */
function checkKeysDiffer({ pass }: Scope, items: Expression, key: Expression): void {
  const report = ({ span }: Expression, found: string, help: string) =>
    pass.diagnostics.add("invalid-value", span, { key: "key", expected: "different for each item", found, help });
  if (!readsItem(key) && !someTerm(key, (term) => term.kind === "invalid"))
    report(key, "always the same", "Read it from the item, as in `item.id`.");
  const seen = new Set<string>();
  for (const item of items.kind === "array" ? items.items : []) {
    const own = keyOf(item, key);
    if (own?.kind !== "literal") continue;
    if (seen.has(String(own.value)))
      report(own, `\`${formatExpression(own)}\` twice`, "Remove one of the items, or remove `key` to number them.");
    seen.add(String(own.value));
  }
}

/** The part of an item that a key such as `item.id` reads. */
function keyOf(item: Expression, key: Expression): Expression | undefined {
  if (key.kind !== "member") return key.kind === "variable" && key.name === "item" ? item : undefined;
  const owner = keyOf(item, key.object);
  return owner?.kind === "object" ? owner.entries.find((entry) => entry.key.text === key.name.text)?.value : undefined;
}
