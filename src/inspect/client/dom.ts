// The only ways in which the page makes elements. A string always becomes a text node.
import { STEP_STATUSES, type StepStatus } from "../status.js";

export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | undefined>;

function fill<Made extends Element>(element: Made, attributes: Attributes, children: (Child | Child[])[]): Made {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

export const html = <Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: (Child | Child[])[]
) => fill(document.createElement(tag), attributes, children);

export const svg = (tag: keyof SVGElementTagNameMap, attributes: Attributes = {}, ...children: (Child | Child[])[]) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** The page's policy forbids `style` attributes, but not this. */
export function styled(element: HTMLElement, style: Partial<CSSStyleDeclaration>): HTMLElement {
  Object.assign(element.style, style);
  return element;
}

export function button(attributes: Attributes, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const element = html("button", { type: "button", ...attributes }, children);
  element.addEventListener("click", onClick);
  return element;
}

/** Selects `source` too, so that it can be copied by hand where the browser allows a file no clipboard. */
export function copyButton(source: HTMLElement, what: string): HTMLButtonElement {
  const copy = async () => {
    getSelection()?.selectAllChildren(source);
    await navigator.clipboard.writeText(source.textContent);
    element.textContent = "Copied";
  };
  const element = button({ class: "quiet", "aria-label": `Copy ${what}` }, () => void copy().catch(() => {}), "Copy");
  element.addEventListener("blur", () => element.replaceChildren("Copy"));
  return element;
}

/** Colour alone never tells a status. */
export const sign = (status: StepStatus) =>
  html("span", { class: "sign", "data-status": status, "aria-hidden": "true" }, STEP_STATUSES[status].sign);

export const badge = (status: StepStatus, words: string = STEP_STATUSES[status].words) =>
  html("span", { class: "badge", "data-status": status }, sign(status), words);

export const facts = (list: string[]) =>
  html(
    "span",
    { class: "facts" },
    list.map((fact) => html("span", { class: "fact" }, fact)),
  );

export const pane = (name: string, tools: Child[], ...body: Child[]) =>
  html(
    "section",
    { class: `pane ${name.toLowerCase()}`, "aria-label": name },
    html("div", { class: "tools" }, html("h2", {}, name), tools),
    body,
  );
