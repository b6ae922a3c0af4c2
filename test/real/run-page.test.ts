// The page of `wfc inspect-run`, in Chromium.
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import type { BrowserContextOptions, Page } from "playwright-core";
import { expect, test } from "vitest";
import { inPackage } from "../../src/package-root.js";
import { failedRelease, MARKUP, transforms } from "../inspect/workflows.js";
import { built, exits, Project } from "../support/project.js";
import { r1 } from "../support/runs.js";
import { screenshot, useBrowser } from "./browser.js";

const newPage = useBrowser();
const SCHEMES = ["light", "dark"] as const;

async function open(p: Project, options?: BrowserContextOptions, ...flags: string[]): Promise<Page> {
  exits(0, await p.wfc("inspect-run", "r1", "-o", "run.html", ...flags));
  const page = await newPage(options);
  await page.goto(pathToFileURL(p.at("run.html")).href);
  return page;
}

const shown = (page: Page) => page.locator("h3").innerText();
const details = (page: Page) => page.getByRole("region", { name: "Details" }).innerText();
const colourOf = (page: Page, selector: string) =>
  page.locator(selector).evaluate((element) => getComputedStyle(element).backgroundColor);

test.each(SCHEMES)("a failed run opens at its failure, in %s", async (colorScheme) => {
  const page = await open(await failedRelease(), { colorScheme, permissions: ["clipboard-read", "clipboard-write"] });
  expect(await shown(page)).toBe("publish");
  expect(await details(page)).toMatch(/sh publish\.sh[\s\S]*already exists on origin/);
  const colours = ["#box-0", "#box-3", "#box-4"].map((box) => colourOf(page, box));
  expect(new Set(await Promise.all(colours)).size).toBe(3);
  expect(await page.locator(".arrow.taken").count()).toBe(3);

  await page.locator("#box-1").click();
  await screenshot(page, `5-${colorScheme}`);
  await page.getByText("Attempt 1").click();
  expect(await details(page)).toMatch(
    /Attempt 2[\s\S]*100 tokens in, 20 out\s*\$0\.000027[\s\S]*for v2\.4\.0[\s\S]*Faster builds[\s\S]*Attempt 1[\s\S]*must be string/,
  );

  await page.getByRole("button", { name: "Copy the command" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe("node skill.mjs --resume r1");
  const background = await colourOf(page, "body");
  await page.getByRole("button", { name: "Light or dark" }).click();
  expect(await colourOf(page, "body")).not.toBe(background);
});

test("text from a run stays text, and the page may run and load nothing else", async () => {
  const page = await open(await failedRelease(MARKUP), {}, "--step", "draft");
  expect(await details(page)).toContain(JSON.stringify(MARKUP));
  expect(await page.locator("img").count()).toBe(0);
  expect(await page.title()).toBe("sample r1: halted_on_error");
  expect(await page.locator("meta[http-equiv]").getAttribute("content")).toMatch(
    /^default-src 'none'; script-src 'sha256-[^ ]+';/,
  );
});

test.each(SCHEMES)("1,000 steps can be searched and walked by keyboard, in %s", async (colorScheme) => {
  const p = await built("", transforms(1000, 870));
  exits(1, await r1(p));
  const page = await open(p, { colorScheme });
  await expect.poll(() => page.locator("#row-870").isVisible()).toBe(true);
  expect(await page.locator(".tile").count()).toBe(1000);
  expect(await page.locator(".row").count()).toBeLessThan(60);
  await screenshot(page, `1000-${colorScheme}`);

  await page.keyboard.press("/");
  await page.keyboard.type("s99");
  await page.keyboard.press("Enter");
  expect(await shown(page)).toBe("s99");
  await page.keyboard.press("ArrowDown");
  expect(await shown(page)).toBe("s990");
  await page.keyboard.press("End");
  await page.reload();
  expect(await shown(page)).toBe("s999");

  await page.getByRole("button", { name: "1 failed" }).press("Space");
  expect(await page.locator(".row .name").allTextContents()).toEqual(["✗s870"]);
});

test.each([
  ["wide", { width: 1360, height: 1300 }],
  ["narrow", { width: 390, height: 800 }],
])("a waiting run with every kind of group fits a %s screen", async (name, viewport) => {
  const p = new Project();
  fs.cpSync(inPackage("test", "fixtures", "journals", "v1-waiting"), p.dir, { recursive: true });
  fs.cpSync(p.at("run"), p.at(".wfc/runs/r1"), { recursive: true });
  const page = await open(p, { viewport });
  expect(await shown(page)).toBe("ship[us%5D]/confirm");
  expect(await page.locator("header").innerText()).toMatch(
    /Release to us\]\?[\s\S]*--answer 'ship\[us%5D\]\/confirm='/,
  );
  expect(await page.evaluate(() => [document.documentElement.scrollWidth, scrollY])).toEqual([viewport.width, 0]);
  await screenshot(page, `waiting-${name}`);
});
