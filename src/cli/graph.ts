import { isCodeFile } from "../frontends/read-any.js";
import { MERMAID_LIMITS, mermaidOf } from "../graph/mermaid.js";
import { outlineOf } from "../graph/outline.js";
import { checkFile } from "../pipeline/compile.js";
import { assertNotSource } from "../pipeline/output-guard.js";
import { EXIT, tell, tellDiagnostics } from "./output.js";
import { deliver } from "./write-files.js";

export interface GraphOptions {
  output?: string;
  full?: boolean;
  runtime?: string;
}

export async function graph(file: string, { output, full, runtime }: GraphOptions): Promise<number> {
  if (isCodeFile(file)) {
    tell(
      `${file} is a program, whose code decides on its steps while it runs, so it has no graph beforehand.\n` +
        "Run it, and see that run's graph with: wfc inspect-run -o run.html",
    );
    return EXIT.failure;
  }
  const { diagnostics, typed, sources } = await checkFile(file, { runtime });
  tellDiagnostics(diagnostics);
  if (!typed) return EXIT.failure;
  if (output !== undefined) assertNotSource(output, sources);

  const { text, isFolded } = mermaidOf(outlineOf(typed.workflow), { full });
  if (isFolded) {
    const { edges, characters } = MERMAID_LIMITS;
    tell(
      `Some steps share a node, since Mermaid renders up to ${edges} arrows and ${characters} characters. --full draws all.`,
    );
  }
  return deliver(/\.(md|markdown)$/i.test(output ?? "") ? `\`\`\`mermaid\n${text}\n\`\`\`` : text, output);
}
