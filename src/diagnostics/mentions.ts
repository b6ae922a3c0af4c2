// What an editor asks about. Whoever looks a name up says here where it stands, and which names it could have been.
import type { Expression } from "../ir/expressions.js";
import { formatType } from "../ir/format-type.js";
import { type Schema, spanOfField } from "../ir/schema.js";
import type { Name, Source, Span } from "../ir/source.js";
import type { Type } from "../ir/types.js";

/** Something that a name can stand for. */
export interface Meaning {
  name: string;
  kind: "step" | "field" | "key" | "word" | "tool" | "block";
  type?: Type;
  /** It may have no value. */
  optional?: boolean;
  /** In Markdown. */
  about?: string;
  declaredAt?: Span;
  /** It exists, but naming it here would be a mistake. */
  isOutOfPlace?: boolean;
}

export interface Mention {
  /** With `span` around just the name, inside any quotes. */
  name: Name;
  /** Asked only when all is read and checked, and only about the name under the cursor. */
  meanings(): Meaning[];
  /** It is read as `.name`, or else as `["any name"]`. */
  isMember?: boolean;
}

export class Mentions {
  private readonly all: Mention[] = [];
  /** What the checker knows of each step, by the place of its name. */
  readonly steps = new Map<Span, Meaning>();
  /** Where each of a workflow's constants is declared, by its file. */
  readonly constants = new Map<Source, Map<string, Span>>();
  /** Expressions that are in no step yet, by their workflow's file. They are taken to stand after the last step. */
  readonly looseReads = new Map<Source, Expression[]>();
  /** The tools that are not built in. Linking finds them, after the frontend has mentioned their names. */
  ownTools: () => Meaning[] = () => [];

  add(name: Name, meanings: Mention["meanings"], { isMember = false } = {}): void {
    this.all.push({ name, meanings, isMember });
  }

  /** The innermost one. Of two that are the same, the later knows more. */
  at(isHere: (span: Span) => boolean): Mention | undefined {
    return this.all
      .filter(({ name }) => isHere(name.span))
      .flatMap((mention) => narrowed(mention) ?? [])
      .sort((a, b) => b.name.text.length - a.name.text.length)
      .at(-1);
  }
}

/** Nothing for a name that a frontend made up, and gave the place of something else. */
function narrowed(mention: Mention): Mention | undefined {
  const { text, span } = mention.name;
  const written = span.source.text.slice(span.start, span.end);
  if (written === text) return mention;
  if (!/^["']/.test(written) || written.slice(1, -1) !== text) return undefined;
  return { ...mention, name: { text, span: { ...span, start: span.start + 1, end: span.end - 1 } } };
}

export const words = (names: Iterable<string>): Meaning[] => Array.from(names, (name) => ({ name, kind: "word" }));

export function toolNamed(name: string, input?: Type, output?: Type, description?: string): Meaning {
  const takes = input ? `Takes \`${formatType(input)}\`.` : "Takes anything.";
  return { name, kind: "tool", type: output, about: [description, takes].filter(Boolean).join("\n\n") };
}

export const stepNamed = ({ text, span }: Name, isOutOfPlace = false): Meaning => ({
  name: text,
  kind: "step",
  declaredAt: span,
  isOutOfPlace,
});

/** What `schema` says of the field at the end of `path`. `[]` stands for an array's items. */
export function declaredIn(schema: Schema, path: string[]): Pick<Meaning, "about" | "declaredAt"> {
  const part = path.reduce<Schema["json"] | undefined>(
    (outer, name) => (name === "[]" ? outer?.items : outer?.properties?.[name]),
    schema.json,
  );
  const fallback = part?.default === undefined ? undefined : `Default: \`${JSON.stringify(part.default)}\``;
  return { about: [part?.description, fallback].filter(Boolean).join("\n\n"), declaredAt: spanOfField(schema, path) };
}
