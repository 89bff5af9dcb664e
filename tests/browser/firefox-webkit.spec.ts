// A short run in Firefox and in WebKit, of what differs most between browsers: the clipboard, addresses, storage and the
// service worker.

import { test } from "@playwright/test";
import { BROWSERS, type Desktop, missingFor, withDesktop } from "./desktop";
import { inPage, startHost } from "./host";
import { LONGEST_ADDRESS, TOO_LONG, heavyModule, linkOfLength } from "./long-links";
import { example, expect, site } from "./playground";

const NETWORK = example("keras_dscnn_int8.mlir");
const [EDITOR, NOTICE, LOWERED] = [".cm-scroller", '[role="status"]', '[aria-label="Stage 1: tosa-to-linalg-named"]'];
const PIPELINE = "builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg))";

/** Runs in the page. The worker gets each question only once the browser no longer counts the user's click as recent. */
function slowWorker() {
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function later(this: Worker, ...message: unknown[]) {
    if (navigator.userActivation.isActive) setTimeout(() => Reflect.apply(later, this, message), 100);
    else Reflect.apply(post, this, message);
  };
}

/** Runs in the page, which is then left in the middle of saving. That must not keep the next page from its storage. */
function keepTyping() {
  setInterval(() => document.execCommand("insertText", false, "x"), 1);
}

async function expectNetwork(desktop: Desktop) {
  await desktop.expectText(LOWERED, "linalg.conv_2d");
  await desktop.click(EDITOR);
  await desktop.setClipboard("nothing");
  await desktop.pressWithControl("a", "c");
  await expect.poll(() => desktop.clipboard()).toBe(NETWORK);
}

async function workOnNetwork(desktop: Desktop) {
  await test.step("paste and lower", async () => {
    await desktop.open(site());
    await desktop.click("#pipeline");
    await desktop.paste(PIPELINE);
    await desktop.click(EDITOR);
    await desktop.paste(NETWORK);
    await desktop.expectText(LOWERED, "linalg.conv_2d");
  });

  await test.step("focus on a layer, and back", async () => {
    await desktop.clickText("tosa.conv2d");
    await desktop.expectText(".heir", "linalg.conv_2d");
    await desktop.clickText("Focus");
    await desktop.expectText(LOWERED, "other lines");
    await desktop.clickText("Focus");
    await desktop.expectText(LOWERED, "func.func");
  });

  await test.step("check", async () => {
    await desktop.clickButton("Check");
    await desktop.expectText('[aria-label="Check"]', "Every stage gives the same result");
  });

  await test.step("reload", async () => {
    await desktop.driver.navigate().refresh();
    await expectNetwork(desktop);
  });

  await test.step("share, and open the link over another draft", async () => {
    await desktop.clickButton("Share");
    await desktop.expectText(NOTICE, "Link copied.");
    const link = await desktop.clipboard();
    expect(link).toBe(await desktop.driver.getCurrentUrl());
    await desktop.click(EDITOR);
    await desktop.paste("// Another draft");
    await desktop.expectText(EDITOR, "Another draft");
    await desktop.driver.executeScript(keepTyping);
    await desktop.open(link);
    await desktop.expectText(".banner", "This came from a link.");
    await expectNetwork(desktop);
  });

  await test.step("copy a stage whose text comes long after the click", async () => {
    await desktop.driver.executeScript(slowWorker);
    await desktop.clickButton("Copy stage 1");
    await desktop.expectText(NOTICE, "Copied stage 1");
    expect(await desktop.clipboard()).toMatch(/dense<"0x[^]*linalg\.conv_2d[^]*return/);
  });
}

async function tryLongLinks(desktop: Desktop) {
  await desktop.open(linkOfLength(LONGEST_ADDRESS));
  await desktop.expectText(".column", "@long(");
  await desktop.click(EDITOR);
  await desktop.paste(heavyModule());
  await desktop.expectText(".column", "@heavy(");
  await desktop.setClipboard("as it was");
  await desktop.clickButton("Share");
  await desktop.expectText('[role="alert"]', TOO_LONG);
  expect(await desktop.clipboard()).toBe("as it was");
}

async function takeUpdate(desktop: Desktop, folder: string) {
  const { driver } = desktop;
  const host = await startHost(folder);
  try {
    await desktop.open(host.address);
    await expect.poll(() => driver.executeScript(inPage.isControlled)).toBe(true);
    const [first] = await driver.executeScript<string[]>(inPage.builds);
    // A page that waits in the back/forward cache is not among the service worker's clients when that tidies up.
    await driver.get(`${host.address}icon.svg`);
    const pins = await driver.executeScript<string[]>(inPage.pins);
    await driver.executeScript(inPage.askToTidy);
    await expect.poll(() => driver.executeScript(inPage.pins)).not.toEqual(pins);
    await driver.navigate().back();
    await desktop.expectText(".column", "@dense_layer");
    host.upload("New");
    await driver.executeScript(inPage.update);
    await desktop.expectText(NOTICE, "A new version of Stepdown is ready");
    await host.stop();
    await driver.executeScript(inPage.listen);
    await desktop.clickButton("Graph");
    await desktop.expectText('[aria-label="Graph"]', "tosa.matmul");
    expect(await driver.executeScript(inPage.heard)).toEqual([]);

    // In Firefox, WebDriver's own reload goes past the service worker.
    await driver.executeScript(() => void setTimeout(() => location.reload()));
    await expect.poll(() => driver.getTitle()).toBe("New Stepdown");
    await desktop.expectText('[aria-label="Graph"]', "tosa.matmul");
    await expect.poll(() => driver.executeScript(inPage.builds)).not.toContain(first);
  } finally {
    await host.remove();
  }
}

for (const browser of BROWSERS) {
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a test's needs from this pattern.
  test(`${browser.name} lowers, checks and shares a network, and takes an update`, async ({}, info) => {
    const missing = missingFor(browser);
    test.skip(missing.length > 0 && !process.env.CI, `not installed: ${missing.join(", ")}`);
    expect(missing, "programs that are not installed").toEqual([]);
    await withDesktop(browser, async (desktop) => {
      await workOnNetwork(desktop);
      await test.step("long links", () => tryLongLinks(desktop));
      await test.step("an update, and then offline", () => takeUpdate(desktop, info.outputPath("host")));
    });
  });
}
