import type { Writer } from "../../writer.js";

export const writer: Writer = {
  usualPath: "skill.md",
  extension: /\.(md|markdown)$/i,
  write: ({ workflow }) => workflow.span.source.text,
  annotate: (text) => text,
};
