import { nearest } from "../../../../runtime-lib/nearest.js";
import { listOf } from "../../../diagnostics/define.js";
import type { Span } from "../../../ir/source.js";
import type { Verification } from "../../../ir/workflow.js";
import { Fields } from "../../shared/fields.js";
import { keysOf } from "../../shared/lookup.js";
import { readSchema } from "../../shared/schemas.js";
import type { ValueReader } from "../values.js";
import { StepFields } from "./context.js";

interface Form {
  /** Keys that may stand beside the check's own. */
  beside?: string[];
  read(entry: StepFields, span: Span): Verification | undefined;
}

/** A check whose settings are a mapping under its key. */
function detailed(
  key: string,
  keys: string[],
  read: (details: StepFields, entry: StepFields, span: Span) => Verification | undefined,
): Form["read"] {
  return (entry, span) => {
    entry.fields.required(key, `{ ${keys[0]}: … }`);
    const fields = entry.fields.nested(key, keys);
    return fields && read(new StepFields(fields, entry.values), entry, span);
  };
}

const FORMS: Record<string, Form> = {
  contains: {
    beside: ["in"],
    read: (entry, span) => ({
      kind: "contains",
      text: entry.requiredText("contains", '"done"'),
      subject: entry.expression("in"),
      span,
    }),
  },
  matches: {
    beside: ["in", "flags"],
    read: (entry, span) => {
      const flags = entry.fields.scalar("flags");
      if (flags && !/^(?!.*(.).*\1)[imsu]+$/.test(flags.text.value))
        return entry.fields.reject("flags", flags, "some of `i`, `m`, `s` and `u`");
      return {
        kind: "matches",
        pattern: entry.requiredText("matches", '"^ok"'),
        flags: flags?.text.value,
        subject: entry.expression("in"),
        span,
      };
    },
  },
  word_count: {
    beside: ["in"],
    read: detailed("word_count", ["min", "max"], ({ fields }, entry, span) => {
      if (!fields.has("min")) fields.required("max", "200");
      const min = fields.number("min");
      return { kind: "word-count", min, max: fields.number("max", { min }), subject: entry.expression("in"), span };
    }),
  },
  schema: {
    beside: ["in"],
    read: (entry, span) => {
      const schema = readSchema(entry.fields.required("schema", "{ ok: boolean }"), entry.fields.diagnostics);
      return { kind: "schema", schema, subject: entry.expression("in"), span };
    },
  },
  if: {
    read: ({ fields, values }, span) => ({
      kind: "condition",
      condition: values.expression(fields.required("if", "result.ok")),
      span,
    }),
  },
  command: {
    read: ({ fields, values }, span) => {
      const scalar = fields.scalar("command");
      return scalar && { kind: "command", command: values.command(scalar), span };
    },
  },
  file_exists: {
    read: (entry, span) => ({ kind: "file-exists", path: entry.requiredText("file_exists", "report.md"), span }),
  },
  wrote: { read: (entry, span) => ({ kind: "wrote", path: entry.requiredText("wrote", "report.md"), span }) },
  file_not_empty: {
    read: (entry, span) => ({ kind: "file-not-empty", path: entry.requiredText("file_not_empty", "report.md"), span }),
  },
  contains_section: {
    read: detailed("contains_section", ["path", "value"], (details, _, span) => ({
      kind: "section",
      path: details.requiredText("path", "spec.md"),
      heading: details.requiredText("value", "Scope"),
      span,
    })),
  },
  frontmatter_field: {
    read: detailed("frontmatter_field", ["path", "field", "allowed"], (details, _, span) => {
      const field = details.fields.name("field", details.fields.required("field", "verdict"))?.text ?? "";
      return {
        kind: "frontmatter-field",
        path: details.requiredText("path", "review.md"),
        field,
        allowed: details.fields.strings("allowed"),
        span,
      };
    }),
  },
  artifact: {
    read: detailed("artifact", ["path", "sections", "fields"], (details, _, span) => {
      const { fields } = details;
      if (!fields.has("fields")) fields.required("sections", "[Scope]");
      return {
        kind: "artifact",
        path: details.requiredText("path", "spec.md"),
        sections: fields.strings("sections"),
        fields: fields.strings("fields"),
        span,
      };
    }),
  },
};

const NAMES = Object.keys(FORMS);

export function readVerifications(owner: Fields, values: ValueReader): Verification[] | undefined {
  return owner.list("verify")?.flatMap((item) => {
    const given = keysOf(item);
    const name =
      given.find((key) => NAMES.includes(key)) ??
      given.map((key) => nearest(key, NAMES)).find((key) => key !== undefined);
    const form = name === undefined ? undefined : FORMS[name];
    if (item.kind !== "mapping" || name === undefined || !form) {
      return (
        owner.reject(
          "verify",
          item,
          "a list of checks",
          `Write \`{ CHECK: value }\`, where CHECK is ${listOf(NAMES, "or")}.`,
        ) ?? []
      );
    }
    const { span, pairs } = item;
    const reportOther = ({ text, span: at }: { text: string; span: Span }) => {
      if (NAMES.includes(text))
        owner.diagnostics.add("misplaced-key", at, {
          key: text,
          owner: `a \`${name}\` check`,
          help: "Give each check an entry of its own in the list.",
        });
      return NAMES.includes(text);
    };
    const fields = new Fields(
      pairs,
      { owner: `a \`${name}\` check`, keys: [name, "label", ...(form.beside ?? [])], span, reportOther },
      owner.diagnostics,
    );
    const check = form.read(new StepFields(fields, values), span);
    return check ? { ...check, label: fields.string("label") } : [];
  });
}
