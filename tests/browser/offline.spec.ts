// The service worker: the page offline, and what happens to open tabs when a new version is uploaded.

import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { EXAMPLE, type Host, ON_DEMAND, inPage, startHost } from "./host";
import { Playground, test as base, expect } from "./playground";

const NOTICE = "A new version of Stepdown is ready";
const LESSON = "---\ntitle: My lesson\nscenes:\n  main:\n    pipeline: cse\n    example: softmax.mlir\n---\n\nSome words.\n";

/** Each test starts with a first visit, which has stored the site and left a draft. */
const test = base.extend<{ host: Host; visitor: Playground }>({
  serviceWorkers: "allow",
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  host: async ({}, use, info) => {
    const host = await startHost(info.outputPath("host"));
    await use(host);
    await host.remove();
  },
  visitor: async ({ host, page }, use) => {
    const visitor = new Playground(page);
    await visitor.open(host.address);
    await visitor.lower("mine");
    await page.waitForFunction(inPage.isControlled);
    await use(visitor);
  },
});

const builds = (page: Page) => page.evaluate(inPage.builds);

/** A check for updates that is already under way may have missed the upload. */
const update = (page: Page, outcome = "activated") => expect.poll(() => page.evaluate(inPage.update)).toBe(outcome);

async function newTab({ page }: Playground, host: Host) {
  const tab = new Playground(await page.context().newPage());
  await tab.open(host.address);
  await tab.expectModule("mine");
  return tab;
}

/** Runs each script of `ON_DEMAND`, and gives the text of an example. */
async function useEverything(app: Playground) {
  const { page } = app;
  await page.bringToFront();
  await app.drop("stateful.tosa", readFileSync("tests/binary/stateful.tosa"));
  await expect(app.editor).toContainText("tosa.variable");
  await app.choose("Examples", "Softmax");
  await app.expectModule("softmax");
  const example = await app.source();
  await app.button("Graph").click();
  await expect(page.getByRole("region", { name: "Graph" }).getByRole("button", { name: "tosa.exp" })).toBeVisible();
  await app.drop("mine.md", LESSON);
  await expect(page.getByRole("heading", { name: "My lesson" })).toBeVisible();
  await app.button("Close the lesson").click();
  return example;
}

test("all of the page works offline after one visit", async ({ host, visitor, page }) => {
  await expect(page.getByText(NOTICE)).toBeHidden();
  await host.stop();
  await page.reload();
  await visitor.expectModule("mine");
  await useEverything(visitor);
  await visitor.choose("Crashes", "Unranked reduction");
  await expect(visitor.stage(1)).toContainText("error: ");
});

for (const visit of ["first", "later"]) {
  test(`the tab of a ${visit} visit keeps its version through two updates, while a new tab gets the last`, async ({ host, visitor, page }) => {
    if (visit === "later") await visitor.open(host.address);
    await visitor.expectModule("mine");
    host.upload("Second");
    await update(page);
    await expect(page.getByText(NOTICE)).toBeVisible();
    host.upload("Third");
    await update(page);
    await host.stop();

    const other = await newTab(visitor, host);
    await expect(other.page).toHaveTitle("Third Stepdown");
    await expect.poll(() => builds(page)).toHaveLength(2);
    await page.evaluate(inPage.listen);
    expect(await useEverything(visitor)).toBe(readFileSync(`dist/${EXAMPLE}`, "utf8"));
    expect(await page.evaluate(inPage.heard)).toEqual([]);
    expect(await useEverything(other)).toContain("// Third");
    await expect.poll(() => page.evaluate(inPage.heard)).toEqual(ON_DEMAND.map((file) => `Third ${file}`));
  });
}

test("a draft that was edited after an update opens in the new version, and the old version is deleted", async ({ host, visitor, page }) => {
  const [first] = await builds(page);
  host.upload("New");
  await update(page);
  await visitor.pipeline.fill("cse");
  await visitor.lower("later");
  expect(await builds(page)).toContain(first);

  await host.stop();
  await page.reload();
  await expect(page).toHaveTitle("New Stepdown");
  await visitor.expectModule("later");
  await expect(visitor.pipeline).toHaveValue("cse");
  await expect.poll(() => builds(page)).not.toContain(first);
  expect(await builds(page)).toHaveLength(1);
});

test("a half-uploaded version is not taken, and leaves nothing behind", async ({ host, visitor, page }) => {
  host.upload("Half", { except: "graph.js" });
  await update(page, "redundant");
  await expect(page.getByText(NOTICE)).toBeHidden();
  await page.reload();
  await visitor.expectModule("mine");
  await expect(page).toHaveTitle("Stepdown");

  host.upload("Whole");
  await expect(async () => {
    await page.evaluate(inPage.update);
    await page.reload();
    expect(await page.title()).toBe("Whole Stepdown");
  }).toPass();
  await visitor.expectModule("mine");
  await expect.poll(() => builds(page)).toHaveLength(1);
});

test("a visit finds an update by itself, and says so even if its first run has not ended", async ({ host, visitor, page }) => {
  await page.addInitScript(() => Object.assign(Worker.prototype, { postMessage: () => undefined }));
  await visitor.open(host.address);
  host.upload("New");
  await page.reload();
  await expect(page.getByText(NOTICE)).toBeVisible();
  await expect(visitor.stages).toHaveCount(0);
});
