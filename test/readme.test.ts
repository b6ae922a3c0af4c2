import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { inPackage } from "../src/package-root.js";
import { Project } from "./support/project.js";

const readme = readFileSync(inPackage("README.md"), "utf8");
const skill = /````markdown\n([\s\S]*?)````/.exec(readme)[1];

test("the README's workflow builds without a word", async () => {
  const { code, stderr } = await new Project({ "skill.md": skill }).wfc("build", "skill.md", "-o", "skill.mjs");
  expect(code).toBe(0);
  expect(stderr).not.toContain("warning");
});

test("the README's error is the one that wfc prints", async () => {
  const project = new Project({ "skill.md": skill.replace("draft.title", "draft.titel") });
  const { stderr } = await project.wfc("build", "skill.md", "-o", "skill.mjs");
  expect(stderr).toContain(/```text\n([\s\S]*?)```/.exec(readme)[1]);
});

const pages = ["README.md", ...readdirSync(inPackage("docs")).map((name) => join("docs", name))];
const withoutCode = (page) => readFileSync(inPackage(page), "utf8").replace(/^(`{3,})[\s\S]*?^\1$/gm, "");
const anchorsOf = (page) =>
  [...withoutCode(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w\- ]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(pages)("the links in %s lead somewhere", (page) => {
  const links = [...withoutCode(page).matchAll(/\]\((?!https?:)([^)\s]+)\)/g)].map(([, link]) => link);
  const broken = links.filter((link) => {
    const [file, anchor] = link.split("#");
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(inPackage(target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});
