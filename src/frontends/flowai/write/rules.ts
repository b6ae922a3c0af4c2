// A node's `validate` list.
import type { Step, Verification } from "../../../ir/workflow.js";
import { fixedText } from "../../shared/fixed-values.js";
import { nameOfCheck } from "../../shared/losses.js";
import { unlessEmpty } from "../../shared/unless-empty.js";
import type { Conversion } from "../../writer.js";
import type { Texts } from "./texts.js";

export function writeRules(step: Step, texts: Texts, conversion: Conversion): object[] | undefined {
  const rules = step.verify?.flatMap((check) => {
    const rule = ruleOf(check, texts, conversion);
    if (typeof rule === "string") conversion.lose(check.span, nameOfCheck(step, check), rule);
    return typeof rule === "string" ? [] : rule;
  });
  return rules && unlessEmpty(rules);
}

/** The rule, or why there is none. */
function ruleOf(check: Verification, texts: Texts, { workflow }: Conversion): object | string {
  if (check.kind === "command") return { type: "custom_script", path: texts.command(check.command) };
  if (!("path" in check)) return "flowai checks files and runs commands, but does not look at a node's result.";
  const rule = (type: string, own?: object) => ({ type, path: texts.text(check.path), ...own });
  switch (check.kind) {
    case "file-exists":
      return rule("file_exists");
    case "file-not-empty":
      return rule("file_not_empty");
    case "section": {
      const value = fixedText(check.heading, workflow.constants);
      return value?.trim() ? rule("contains_section", { value }) : "In flowai, the heading is a fixed text.";
    }
    case "frontmatter-field":
      return rule("frontmatter_field", { field: check.field, allowed: unlessEmpty(check.allowed) });
    case "artifact": {
      const [sections, fields] = [unlessEmpty(check.sections), unlessEmpty(check.fields)];
      return sections || fields ? rule("artifact", { sections, fields }) : rule("file_not_empty");
    }
    case "wrote":
      return "flowai can check that a file is there, but not who wrote it.";
  }
}
