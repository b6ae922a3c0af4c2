// A text that was probably meant to read a value would be passed on as it is, so it draws a warning.

import { nearest } from "../../../runtime-lib/nearest.js";
import { suggestion } from "../../diagnostics/define.js";
import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import { spanWithin } from "../../ir/source.js";
import type { Scalar } from "../shared/tree.js";

/** What the workflow declares under `inputs`, `const` and `steps`. */
export type Declared = ReadonlyMap<string, ReadonlySet<string>>;

const ONE_PAIR_OF_BRACES = /(?<![{$])\$?\{ ?((inputs|steps|const)\.([\w-]+)[\w.-]*) ?\}(?!\})/g;
const DOTTED_NAME = /^(\w+)\.([\w-]+)[\w.-]*$/;
const ONLY_IN_PLACEHOLDERS = /^(run\.(id|dir|error|failed_step)|secrets\.[A-Z][A-Z\d_]*)$/;

export function reportLookalikes({ text, quoted }: Scalar, declared: Declared, diagnostics: Diagnostics): void {
  const { value } = text;
  const report = (start: number, length: number, help: string) =>
    diagnostics.add("text-like-expression", spanWithin(text, start, start + length), { help });

  for (const { 0: whole, 1: read, 2: root = "", 3: name = "", index } of value.matchAll(ONE_PAIR_OF_BRACES)) {
    if (declared.get(root)?.has(name)) report(index, whole.length, `A placeholder has two braces: \`{{ ${read} }}\`.`);
  }
  const [, first, name = ""] = (!quoted && DOTTED_NAME.exec(value)) || [];
  if (first === undefined) return;
  const root = nearest(first, declared.keys());
  if (root && declared.get(root)?.has(name)) report(0, value.length, suggestion(value.replace(first, root)));
  else if (ONLY_IN_PLACEHOLDERS.test(value)) report(0, value.length, `Write \`"{{ ${value} }}"\`.`);
  else if (first === "item")
    report(0, value.length, "`item` exists only under `each`. If text is what you mean, put it in quotes.");
}
