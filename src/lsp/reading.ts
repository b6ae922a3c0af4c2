import { type Meaning, type Mention, Mentions } from "../diagnostics/mentions.js";
import { type Source, type Span, startOf } from "../ir/source.js";
import { type CompileOptions, checkFile } from "../pipeline/compile.js";
import { realPath } from "../support/real-path.js";

/** A name in a file, with what it stands for. */
export interface Found {
  span: Span;
  meaning?: Meaning;
  declaredAt?: Span;
}

/** What one check of a workflow has learnt about the names in it, and in the files that it includes. */
export class Reading {
  private constructor(
    private readonly mentions: Mentions,
    private readonly included: ReadonlyMap<Span, string>,
  ) {}

  static async of(workflow: string, options: CompileOptions): Promise<Reading> {
    const mentions = new Mentions();
    const { included } = await checkFile(workflow, { ...options, mentions });
    return new Reading(mentions, included);
  }

  mentionAt(path: string, offset: number): Mention | undefined {
    return this.mentions.at(covering(path, offset));
  }

  /** Each name once. A step comes with its type, which only the checker knew. */
  meaningsOf(mention: Mention): Meaning[] {
    const byName = new Map<string, Meaning>();
    for (const meaning of mention.meanings()) {
      const step = meaning.kind === "step" && meaning.declaredAt && this.mentions.steps.get(meaning.declaredAt);
      if (!byName.has(meaning.name)) byName.set(meaning.name, { ...step, ...meaning });
    }
    return [...byName.values()];
  }

  find(path: string, offset: number): Found | undefined {
    const isHere = covering(path, offset);
    const mention = this.mentions.at(isHere);
    const meaning = mention && this.meaningsOf(mention).find(({ name }) => name === mention.name.text);
    if (mention && meaning?.declaredAt) return { span: mention.name.span, meaning, declaredAt: meaning.declaredAt };
    const [namedAt, file] = [...this.included].find(([span]) => span.end > span.start && isHere(span)) ?? [];
    if (namedAt && file && !meaning?.type) return { span: namedAt, declaredAt: startOf({ path: file, text: "" }) };
    if (mention && meaning) return { span: mention.name.span, meaning };
    const [span, step] = [...this.mentions.steps].find(([at, { name }]) => isHere(at) && spells(at, name)) ?? [];
    return span && { span, meaning: step, declaredAt: span };
  }
}

/** A step that a frontend made up has the place of something else. */
const spells = ({ source, start, end }: Span, name: string) =>
  source.text.slice(start, end).replace(/^["']|["']$/g, "") === name;

function covering(path: string, offset: number): (span: Span) => boolean {
  const file = realPath(path);
  const isFile = (source: Source) => realPath(source.path) === file;
  return ({ source, start, end }) => start <= offset && offset <= end && isFile(source);
}
