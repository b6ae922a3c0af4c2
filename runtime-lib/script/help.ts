import type { InputSpec, Meta } from "../workflow.js";
import { flagOf, flagsOf } from "./flags.js";

export function helpText(meta: Meta, command: string): string {
  const variables = [...(meta.keys ?? []).map((key) => key.variable), ...(meta.secrets ?? [])];
  const needs: Row[] = [
    ["Environment", variables.join(", ")],
    ["Programs", meta.programs?.join(", ") ?? ""],
  ];
  const flags = [...flagsOf(meta)].flatMap(([name, { value, help }]): Row[] =>
    help ? [[`--${name}${value ? ` ${value}` : ""}`, help]] : [],
  );
  return [
    meta.description ? `${meta.name}: ${meta.description.trim()}` : meta.name,
    `Usage: ${command} [flags]`,
    section(
      "Inputs",
      meta.inputs.map((input) => inputRow(input, flagOf(input.name, meta))),
    ),
    section(
      "Needs",
      needs.filter(([, names]) => names),
    ),
    section("Flags", flags),
    "Exit codes: 0 done, 1 failed, 2 refused to start, 3 waiting for a person, 130 or 143 stopped.",
  ]
    .filter(Boolean)
    .join("\n\n");
}

type Row = [string, string];

function inputRow({ name, type, required, default: fallback, description }: InputSpec, flag: string | undefined): Row {
  const standing =
    fallback !== undefined ? `Default: ${JSON.stringify(fallback)}` : required ? "Required." : "Optional.";
  return [
    flag ? `--${flag} <${type}>` : `${name}: ${type} (in --input)`,
    [description?.trim(), standing].filter(Boolean).join(" "),
  ];
}

function section(title: string, rows: Row[]): string {
  const width = Math.min(32, Math.max(...rows.map(([label]) => label.length)));
  return rows.length > 0
    ? `${title}:\n${rows.map(([label, text]) => `  ${label.padEnd(width)}  ${text}`).join("\n")}`
    : "";
}
