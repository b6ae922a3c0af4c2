import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { inPackage } from "../../src/package-root.js";
import { DOCS, textOf } from "./pages.js";

const withoutCode = (page: string) => textOf(page).replace(/^(`{3,})[\s\S]*?^\1$/gm, "");
const anchorsOf = (page: string) =>
  [...withoutCode(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w\- ]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(["README.md", "CONTRIBUTING.md", "CHANGELOG.md", ...DOCS])("the links in %s lead somewhere", (page) => {
  const links = [...withoutCode(page).matchAll(/\]\((?!https?:)([^)\s]+)\)/g)].map(([, link]) => link);
  const broken = links.filter((link) => {
    const [file, anchor] = link.split("#");
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(inPackage(target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});
