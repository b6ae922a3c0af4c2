import { listOf } from "../diagnostics/define.js";
import { UsageError } from "../support/usage-error.js";
import { tailor, withoutOutput } from "./markdown.js";
import type { ChosenModel } from "./models.js";
import { type Destination, type Rendered, render } from "./render.js";
import type { Repository } from "./repository.js";
import { type Need, TEMPLATES, type Template } from "./templates.js";

export interface Situation {
  repository: Repository;
  model: ChosenModel;
}

/** What the project would need before the template runs. */
function lacksOf({ needs }: Template, { repository, model }: Situation): string[] {
  const { history, commands, agent } = repository;
  const lacks: Record<Need, string | false | undefined> = {
    git: !history && "a git repository with a commit",
    branch: history?.isAhead === false && `commits that ${history.base} lacks`,
    unreleased: history?.isReleased && "commits since the last tag",
    tests: !commands.test && "a test command",
    checks: Object.keys(commands).length === 0 && "a test command",
    model: model.lacks,
    agent: !agent && "claude on PATH",
  };
  return needs.flatMap((need) => lacks[need] || []);
}

const wordsFor = ({ topic }: Template, hint: string): number => new Set(hint.toLowerCase().match(topic)).size;

export const isAbout = (template: Template, hint: string): boolean => wordsFor(template, hint) > 0;

/** Best first: what the hint is about, then what would run here, and then what the project does not have yet. */
export function rankTemplates(situation: Situation, hint = "", present: string[] = []): Template[] {
  const { repository } = situation;
  const merits = (template: Template) => [
    isAbout(template, hint),
    lacksOf(template, situation).length === 0,
    wordsFor(template, hint),
    !present.includes(template.id),
    template.suits?.(repository) ?? true,
  ];
  return TEMPLATES.toSorted((a, b) => {
    const first = merits(a);
    return (
      merits(b)
        .map((merit, index) => Number(merit) - Number(first[index]))
        .find(Boolean) ?? 0
    );
  });
}

export interface Fitted extends Rendered {
  template: Template;
  lacks: string[];
}

/** The template as this project and this format can have it. */
export async function fitTemplate(template: Template, situation: Situation, destination: Destination): Promise<Fitted> {
  const { repository } = situation;
  const markdown = tailor(template.text(repository), situation);
  let rendered = await render(markdown, destination);
  if (rendered.text === undefined) rendered = await render(withoutOutput(markdown), destination);
  if (rendered.text !== undefined || !template.needs.includes("agent") || (repository.agent ?? "claude") === "claude")
    return { ...rendered, template, lacks: lacksOf(template, situation) };
  // Not every format can name another agent than the usual one.
  return fitTemplate(template, { ...situation, repository: { ...repository, agent: undefined } }, destination);
}

/** What the user has said of the new workflow. */
export interface Wishes {
  situation: Situation;
  template?: string;
  name?: string;
  describe?: string;
  context?: string;
  destinationOf(name: string): Destination;
}

/** The best template that the format can say. */
export async function chooseTemplate(wishes: Wishes): Promise<Fitted> {
  const { situation, name } = wishes;
  const hint = [wishes.describe, wishes.context].join(" ");
  const fitting: string[] = [];
  let refused: Rendered | undefined;
  // Under its own name, a template that the project has already is a file to replace, not one to pass over.
  const ranked = rankTemplates(situation, hint, name ? situation.repository.skills : []);
  for (const template of [...ranked.filter(({ id }) => id === wishes.template), ...ranked]) {
    const fitted = await fitTemplate(template, situation, wishes.destinationOf(name ?? template.id));
    if (fitted.text === undefined) refused ??= fitted;
    else if (wishes.template === undefined || wishes.template === template.id) return fitted;
    else fitting.push(template.id);
  }
  const problem = refused?.diagnostics.list()[0]?.message;
  if (fitting.length === 0) throw new UsageError(problem);
  const { format } = wishes.destinationOf("");
  throw new UsageError(
    `The format ${format} cannot say all that ${wishes.template} does. Use ${listOf(fitting, "or")}.`,
  );
}
