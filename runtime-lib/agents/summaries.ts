import type { RunView } from "../engine/action.js";
import { field, text } from "../values.js";

const LONGEST_SUMMARY = 2000;

/** What each agent step that has succeeded said at its end, in the order in which they finished. */
export function finishedSummaries({
  history,
  unpack,
}: Pick<RunView, "history" | "unpack">): [path: string, summary: string][] {
  const finishes = [...history.steps.values()].flatMap(({ start, finish }) =>
    start.kind === "agent" && finish?.status === "success" ? finish : [],
  );
  return finishes
    .sort((a, b) => a.line - b.line)
    .map(({ path, outputs }) => {
      const result = unpack(outputs);
      return [path, text(field(result, "summary") ?? result)];
    });
}

/** For a prompt. It comes from the journal, so a resumed run shows the same. */
export function earlierSummaries({ run }: { run: RunView }): string | undefined {
  const entries = finishedSummaries(run).map(
    ([path, summary]) =>
      `- ${path}: ${summary.length > LONGEST_SUMMARY ? `${summary.slice(0, LONGEST_SUMMARY)}…` : summary}`,
  );
  return entries.length > 0 ? `# Steps finished so far\n\n${entries.join("\n")}` : undefined;
}
