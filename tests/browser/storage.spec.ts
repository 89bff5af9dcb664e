// The text outlasts reloads, other tabs and releases, and the page says so where it will not.

import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { Playground, expect, linkTo, moduleNamed, site, test } from "./playground";

const theirs = () => linkTo({ source: moduleNamed("theirs"), pipeline: "tosa-to-linalg" });
const large = (kilobytes: number) => `${moduleNamed("large")}\n${`// ${"x".repeat(996)}\n`.repeat(kilobytes)}`;
/** What the page of release 0.1.0 left in a browser. */
const RELEASED = JSON.parse(readFileSync("tests/browser/stored-by-0.1.0.json", "utf8")) as Record<string, string>;

async function typeAtStart(app: Playground, text: string) {
  await app.editor.focus();
  await app.page.keyboard.press("ControlOrMeta+Home");
  await app.page.keyboard.type(text);
}

async function pasteLarge(app: Playground, kilobytes: number) {
  await app.paste(large(kilobytes));
  await app.page.keyboard.press("ControlOrMeta+Home");
  await app.expectModule("large");
}

/** Writes to the site's localStorage from a page that is not the app. */
async function store(page: Page, items: Record<string, string>) {
  await page.goto(`${site()}icon.svg`);
  await page.evaluate((items) => Object.entries(items).forEach(([key, value]) => localStorage.setItem(key, value)), items);
}

test("touching the pipeline in one tab leaves the work of another", async ({ app, context }) => {
  await app.open();
  await app.lower("first");
  const second = new Playground(await context.newPage());
  await second.open();
  await second.expectModule("first");
  await second.lower("second");

  await app.page.bringToFront();
  await expect(app.button("Show the newer text")).toBeVisible();
  await app.pipeline.fill("cse");
  await expect(second.button("Show the newer text")).toBeVisible();
  await second.page.reload();
  await second.expectModule("second");
  await second.page.close();

  await app.page.reload();
  await app.expectModule("first");
  await app.openRecent("@second");
  await app.expectModule("second");
});

test("a tab can take up the newer text of another", async ({ app, context }) => {
  await app.open();
  await app.lower("first");
  const second = new Playground(await context.newPage());
  await second.open();
  await second.lower("second");
  await app.button("Show the newer text").click();
  await app.expectModule("second");
  await app.page.reload();
  await app.expectModule("second");
});

for (const kilobytes of [1, 600, 6000]) {
  test(`the last key in a draft of ${kilobytes} kB outlasts a reload and a closed tab`, async ({ app, page, context }) => {
    await app.open();
    await pasteLarge(app, kilobytes);
    await expect(page.getByText("Saving…")).toBeHidden();
    await typeAtStart(app, "// reloaded\n");
    await page.reload();
    await expect(app.editor).toContainText("// reloaded");

    // From here no write reaches the database, as when the tab goes before it can.
    await page.evaluate(() => Object.assign(IDBDatabase.prototype, { transaction: undefined }));
    await typeAtStart(app, "// closed\n");
    await page.close();
    const next = new Playground(await context.newPage());
    await next.open(theirs());
    await expect(next.page.getByText("Your own draft is safe")).toBeVisible();
    await next.button("Back to my draft").click();
    await next.expectModule("large");
    expect((await next.source()) === `// closed\n// reloaded\n${large(kilobytes)}`).toBe(true);
  });
}

/** Makes every update seem slow, and has the timer that the page then waits for never fire. */
function makeBusy() {
  let now = Date.now();
  Object.assign(Date, { now: () => (now += 20) });
  Object.assign(window, { setTimeout: () => 0 });
}

test("keys in the pipeline that a busy page has not drawn yet outlast a reload", async ({ app, page }) => {
  await app.open();
  await app.lower("mine");
  await app.pipeline.fill("cse");
  await page.evaluate(makeBusy);
  await app.pipeline.pressSequentially(",canonicalize");
  await page.reload();
  await expect(app.pipeline).toHaveValue("cse,canonicalize");
});

test("keys that a busy page has not got to yet outlast a reload", async ({ app, page }) => {
  await app.open();
  await app.lower("mine");
  await page.evaluate(makeBusy);
  await typeAtStart(app, "// the last words\n");
  await page.reload();
  expect(await app.source()).toBe(`// the last words\n${moduleNamed("mine")}`);
});

test("edits to a link do not rewrite the tab's history, which browsers throttle", async ({ app, page }) => {
  await app.open();
  await app.lower("mine");
  await app.open(theirs());
  await app.expectModule("theirs");
  await typeAtStart(app, "//");
  await page.evaluate(() => Object.assign(History.prototype, { replaceState: () => undefined }));
  await page.keyboard.type(" the last words\n");
  await page.reload();
  await expect(app.editor).toContainText("// the last words");
});

test("with storage full, no banner calls the text safe, the tab still has it, and it is saved once there is room", async ({ app, page }) => {
  // Before the page opens, since the browser remembers how much room there was.
  const devtools = await page.context().newCDPSession(page);
  const { origin } = new URL(site());
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 100_000 });
  await app.open();
  await app.lower("old");
  await app.lower("small");
  await pasteLarge(app, 6000);
  await expect(page.getByRole("alert")).toContainText("not saved");
  const [download] = await Promise.all([page.waitForEvent("download"), app.button("Download the text").click()]);
  expect(readFileSync(await download.path(), "utf8") === large(6000)).toBe(true);

  await app.open(theirs());
  await expect(page.getByText("Your own draft is not saved")).toBeVisible();
  await app.button("Back to my draft").click();
  await app.expectModule("large");

  await devtools.send("Storage.overrideQuotaForOrigin", { origin });
  await app.button("Recent").click();
  await page.getByRole("listitem").filter({ hasText: "@old" }).getByRole("button", { name: "Delete" }).click();
  await app.button("Delete for good").click();
  await expect(page.getByText("not saved")).toHaveCount(0);
  await page.reload();
  await app.expectModule("large");
  await app.button("Recent").click();
  await expect(page.getByRole("list", { name: "Earlier texts" }).locator("strong")).toHaveText(["@large", "@small"]);
});

test("a write that was cut short is made again when the page comes back from the back/forward cache", async ({ app, page }) => {
  await app.open();
  const descriptors = await page.evaluateHandle(() => Object.getOwnPropertyDescriptors(IDBDatabase.prototype));
  await page.evaluate(() => Object.assign(IDBDatabase.prototype, { transaction: undefined }));
  await pasteLarge(app, 3000);
  await expect(page.getByRole("alert")).toContainText("not saved");

  await descriptors.evaluate(({ transaction }) => {
    Object.defineProperty(IDBDatabase.prototype, "transaction", transaction);
    dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }));
  });
  await expect(page.getByText("not saved")).toHaveCount(0);
  await page.reload();
  await app.expectModule("large");
});

test("leaving before a large text is stored is asked about and then reported, and the text before it opens", async ({ page }) => {
  const app = new Playground(page);
  const questions: string[] = [];
  page.on("dialog", (dialog) => {
    questions.push(dialog.type());
    void dialog.accept();
  });
  await app.open();
  await app.lower("small");
  await page.evaluate(() => Object.assign(IDBDatabase.prototype, { transaction: undefined }));
  await pasteLarge(app, 3000);
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("were not saved");
  expect(questions).toEqual(["beforeunload"]);
  await app.expectModule("small");
});

test("with storage blocked, the page works and says that nothing is saved", async ({ app, page }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    for (const name of ["indexedDB", "localStorage", "sessionStorage", "BroadcastChannel"]) Object.defineProperty(window, name, { get });
  });
  await app.open();
  await app.lower("first");
  await app.lower("second");
  await expect(page.getByRole("alert")).toContainText("not saved");
  await app.openRecent("@first");
  await app.expectModule("first");
});

test("the draft and the progress of release 0.1.0 open whole", async ({ app, page }) => {
  const draft = JSON.parse(RELEASED["stepdown.draft.v1"]) as { source: string; pipeline: string };
  await store(page, RELEASED);
  await app.open();
  await expect.poll(() => page.evaluate(() => localStorage.getItem("stepdown.draft.v1"))).toBeNull();
  await page.reload();
  expect(await app.source()).toBe(draft.source);
  await expect(app.pipeline).toHaveValue(draft.pipeline);
  await expect(page.getByLabel("As MLIR 22")).toBeChecked();
  await expect(page.getByRole("textbox", { name: "Seed" })).toHaveValue("7");
  await expect(page.getByRole("region", { name: "Compare" })).toBeVisible();
  await app.button("Builder").click();
  await expect(page.getByRole("checkbox", { name: "canonicalize" })).not.toBeChecked();
  await page.keyboard.press("Escape");
  await app.button("Lessons").click();
  await expect(page.getByRole("dialog", { name: "Lessons" })).toContainText("1 of 18 done");
});

test("what a tab of release 0.1.0 writes later is taken in too, and so is its visit", async ({ app, page, context }) => {
  await app.open();
  await app.lower("mine");
  const state = (name: string) => ({ source: moduleNamed(name), pipeline: "tosa-to-linalg" });
  await store(await context.newPage(), { "stepdown.draft.v1": JSON.stringify(state("released")) });
  await page.evaluate((visit) => history.replaceState(visit, ""), JSON.stringify(["Link", state("visited")]));
  await page.reload();
  await app.expectModule("visited");
  await app.button("Back to my draft").click();
  await app.expectModule("mine");
  await app.openRecent("@released");
  await app.expectModule("released");
});

test("a visit of release 0.1.0 that becomes the draft does not come back over later edits", async ({ app, page }) => {
  await app.open();
  const visit = JSON.stringify(["Example", { source: moduleNamed("visited"), pipeline: "tosa-to-linalg" }]);
  await page.evaluate((visit) => history.replaceState(visit, ""), visit);
  await page.reload();
  await app.expectModule("visited");
  await app.lower("later");
  await page.reload();
  await app.expectModule("later");
});
