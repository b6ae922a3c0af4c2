// A node's `validate` list.
import { literal } from "../../ir/terms.js";
import type { Verification } from "../../ir/workflow.js";
import { childOf } from "../shared/lookup.js";
import type { Node } from "../shared/tree.js";
import { keysOfKind, RULES } from "./keys.js";
import { Section } from "./section.js";
import type { Templates } from "./templates.js";

type RuleType = keyof typeof RULES;
const TYPES = Object.keys(RULES) as RuleType[];

export function readRules(node: Section, templates: Templates): Verification[] | undefined {
  const rules = node.items("validate")?.flatMap((item) => readRule(item, node, templates) ?? []);
  return rules?.length ? rules : undefined;
}

function readRule(item: Node, node: Section, templates: Templates): Verification | undefined {
  const { diagnostics } = node;
  if (item.kind !== "mapping")
    return node.reject("validate", item, "a list of rules", "Write `- { type: file_exists, path: … }`.");
  const written = childOf(item, "type");
  const name = written?.kind === "scalar" ? written.value : undefined;
  if (written && name === "scope_check") {
    return void diagnostics.add("format-rule", written.span, {
      message: "A `scope_check` rule cannot be declared.",
      help: "Give the node `allowed_paths`, which adds it.",
    });
  }
  const known = TYPES.find((type) => type === name);
  const keys = keysOfKind(RULES, known);
  const owner = known ? `the \`${known}\` rule` : "the rule";
  const fields = new Section(item.pairs, { owner, keys, span: item.span }, diagnostics);
  const type = fields.required("type", "file_exists").kind === "invalid" ? undefined : fields.choice("type", TYPES);
  const target = fields.requiredText("path", '"{{node_dir}}/report.md"');
  if (!type) return undefined;

  const common = { span: item.span, label: type };
  if (type === "custom_script") return target && { kind: "command", command: templates.command(target), ...common };
  const located = { path: target ? templates.text(target) : literal("", item.span), ...common };
  switch (type) {
    case "file_exists":
      return { kind: "file-exists", ...located };
    case "file_not_empty":
      return { kind: "file-not-empty", ...located };
    case "contains_section": {
      const heading = fields.requiredText("value", "Summary");
      return heading && { kind: "section", ...located, heading: literal(heading.value.trim(), heading.span) };
    }
    case "frontmatter_field": {
      const [field, allowed = []] = [fields.requiredText("field", "verdict"), fields.texts("allowed")];
      return field && { kind: "frontmatter-field", ...located, field: field.value, allowed };
    }
    case "artifact":
      return { kind: "artifact", ...located, ...readArtifact(fields) };
  }
}

function readArtifact(rule: Section): { sections: string[]; fields: string[] } {
  const asksForNothing = ["sections", "fields"].every((key) => {
    const list = rule.given(key);
    return !list || (list.kind === "list" && list.items.length === 0);
  });
  if (asksForNothing) {
    rule.diagnostics.add("format-rule", rule.keySpan("type"), {
      message: "This `artifact` rule has neither `sections` nor `fields`.",
      help: "Fill in one of them, or use `file_not_empty`.",
    });
  }
  return {
    sections: rule.items("sections")?.flatMap((item) => rule.quoted("sections", item)?.text ?? []) ?? [],
    fields: rule.texts("fields") ?? [],
  };
}
