// A workflow as a Markdown document: a heading and a fence for each step that has a label.
import { allSteps, topLevelSteps } from "../../../ir/walk.js";
import type { Step } from "../../../ir/workflow.js";
import { pathFromOut } from "../../shared/rebase.js";
import type { Conversion } from "../../writer.js";
import { STEP_ID } from "../syntax/declarations.js";
import { type FileWriter, writeAction } from "./actions.js";
import { extractBlocks, type Written } from "./blocks.js";
import { writeFrontmatter } from "./frontmatter.js";
import { indent, type Keys, layOutKeys, NEEDS_ESCAPES } from "./layout.js";
import { writeEntry, writeOutcome } from "./policy.js";
import { ValueWriter } from "./values.js";

const DEEPEST_HEADING = 6;
const PLAIN_ID = new RegExp(`^${STEP_ID.source}$`, "u");
/** Prose that can open no fence, comment or guidance, and holds no heading. */
const isHarmless = (text: string) => !/^\s*(```|~~~|:::|#)|</m.test(text) && !NEEDS_ESCAPES.test(text);
const fitsHeading = (label: string) => /^\S(.*\S)?$/.test(label) && !label.endsWith("#") && isHarmless(label);

interface Placed extends Written {
  step: Step;
  heading?: string;
}

export function writeDocument(conversion: Conversion): string {
  const { workflow, comments } = conversion;
  const guidance = new Map<string, string>();
  const file = fileWriter(conversion, guidance);
  const steps = placeSteps(conversion, file);
  const blocks = [...extractBlocks(steps)].map(([name, { form, lines }]) =>
    declaration(`block ${name} type=${form}`, [...lines.values()]),
  );

  // Steps without a heading share a fence.
  const sections: { heading?: string; declarations: string[] }[] = [];
  if (blocks.length > 0) sections.push({ heading: "## Shared settings", declarations: blocks });
  for (const placed of steps) {
    const { step, heading, lines } = placed;
    const body = [...asComments(comments.inside.get(step)), ...lines.values()];
    const text = [...asComments(comments.above.get(step)), declaration(headerOf(placed), body)].join("\n");
    const last = sections.at(-1);
    if (heading || !last || last.heading) sections.push({ heading, declarations: [text] });
    else last.declarations.push(text);
  }
  if (workflow.output) {
    const output = declaration("output", layOutKeys(file.values.entries(workflow.output.entries)));
    sections.push({ heading: "## Outputs", declarations: [output] });
  }

  const { name, description } = workflow;
  const paragraphs = [
    ["---", ...asComments(comments.general), ...writeFrontmatter(workflow), "---"].join("\n"),
    fitsHeading(name) && `# ${name}`,
    description && isHarmless(description) && description.trim(),
    ...[...guidance].map(([docs, label]) => `:::guidance[${label}]\n${docs && `${docs}\n`}:::`),
    ...sections.flatMap(({ heading, declarations }) => [
      heading,
      `\`\`\`runeflow\n${declarations.join("\n\n")}\n\`\`\``,
    ]),
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}

function fileWriter(conversion: Conversion, guidance: Map<string, string>): FileWriter {
  const owners = allSteps(conversion.workflow).flatMap(({ folder, id }) => (folder ? [[folder, id] as const] : []));
  return {
    values: new ValueWriter(
      ({ path, content }) => (content === undefined ? undefined : pathFromOut(conversion, path.span)),
      new Map(owners),
    ),
    pathOf: ({ span, text }) => pathFromOut(conversion, span) ?? text,
    guidanceFor(docs) {
      const name = guidance.get(docs) ?? (docs ? `guidance-${guidance.size + 1}` : "none");
      guidance.set(docs, name);
      return name;
    },
  };
}

/** The steps in the order of the file, each group before the steps in it. */
function placeSteps({ workflow }: Conversion, file: FileWriter): Placed[] {
  const endings = new Map(workflow.cleanups.map(({ step, on }) => [step, on]));
  const place = (step: Step, level: number): Placed[] => {
    const values = file.values.inStep(step.id);
    const [form, own] = writeAction(step, { ...file, values });
    const { label } = step;
    const heading = label !== undefined && fitsHeading(label) ? `${"#".repeat(level)} ${label}` : undefined;
    const keys: Keys = {
      label: heading ? undefined : label,
      run_on: endings.get(step),
      ...writeEntry(step, values),
      ...Object.fromEntries(Object.entries(own).filter(([, value]) => value !== undefined)),
      ...writeOutcome(step, values),
    };
    const lines = new Map(layOutKeys(keys).map((line) => [line.slice(0, line.indexOf(":")), line]));
    const innerLevel = Math.min(level + Number(Boolean(heading)), DEEPEST_HEADING);
    const inner = "steps" in step ? step.steps.flatMap((child) => place(child, innerLevel)) : [];
    return [{ step, form, lines, heading }, ...inner];
  };
  return topLevelSteps(workflow).flatMap((step) => place(step, 2));
}

function headerOf({ step, form, block }: Placed): string {
  const id = PLAIN_ID.test(step.id) ? step.id : JSON.stringify(step.id);
  if (form === "branch" || form === "parallel" || form === "loop") return `${form} ${id}`;
  return `step ${id} type=${block ? `block block=${block}` : form}`;
}

const declaration = (header: string, lines: string[]) =>
  lines.length > 0 ? `${header} {\n${indent(lines.join("\n"))}\n}` : `${header} {}`;

const asComments = (lines: string[] = []) => lines.map((line) => `#${line}`);
