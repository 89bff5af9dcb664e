// Reading a real network: Focus, folded constants, Find and the hand-out.

import type { Locator } from "@playwright/test";
import { example, expect, expectAccessible, linkTo, test } from "./playground";

const source = example("keras_dscnn_int8.mlir");
const pipeline =
  "builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith{include-apply-rescale=true},tosa-to-tensor)," +
  "one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops)";
const convolution = { name: "tosa.conv2d", line: source.split("\n").findIndex((line) => line.includes("tosa.conv2d")) + 1 };

const top = async (line: Locator) => (await line.first().boundingBox())?.y;

test("Focus shows only what a layer became, aligned, in the columns, Changes and Compare", async ({ app, page }) => {
  await page.setViewportSize({ width: 1600, height: 1100 });
  await app.open(linkTo({ source, pipeline, view: { op: convolution } }));
  await expect(app.stage(1).locator(".heir")).toContainText("linalg.conv_2d");
  await page.getByRole("checkbox", { name: "Focus" }).check();
  for (const stage of [1, 5, 6]) {
    await expect(app.stage(stage).locator(".lines > :first-child")).toHaveText(/^\d+ other lines$/);
    await expect(app.stage(stage).locator(".line:not(.related)").filter({ hasNotText: /^#map/ })).toHaveCount(0);
    expect(await top(app.stage(stage).locator(".line"))).toBe(await top(app.stage(1).locator(".line")));
  }
  await expect(app.stage(6).locator(".heir")).toContainText("scf.for");
  await expect(app.stage(2).getByRole("button", { name: "no change to this op" })).toBeVisible();
  await expectAccessible(page);

  await app.stage(1).getByRole("button", { name: "other lines" }).first().click();
  await expect(app.stage(1)).toContainText("func.func");
  await page.goto(await app.share());
  await page.reload();
  await expect(app.stage(1).locator(".heir")).toBeVisible();
  await expect(app.stage(1)).not.toContainText("func.func");

  await page.getByRole("checkbox", { name: "Changes" }).check();
  await expect(app.stage(1).locator('[data-change="removed"]')).toHaveText([/tosa.conv2d/]);

  await page.getByRole("button", { name: "Compare", exact: true }).click();
  const compare = page.getByRole("region", { name: "Compare" });
  await expect(compare.locator('.line[data-stage="0"]')).toHaveText([/tosa.conv2d/]);
  expect(await top(compare.locator('.line[data-stage="6"]'))).toBe(await top(compare.locator(".picked")));

  // Out of Focus the op stays in sight, and with no op Focus says what it needs.
  await page.getByRole("button", { name: "Stages", exact: true }).click();
  await page.getByRole("checkbox", { name: "Changes" }).uncheck();
  await expect(app.stage(1).locator(".heir")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(app.stage(1)).toContainText("Select an op");
  await expect(app.stage(1).getByText("linalg.conv_2d").first()).toBeInViewport();
});

test("a run of constants is one line, until a click or the selection opens it", async ({ app, page }) => {
  await app.open(linkTo({ source, pipeline }));
  const fold = (stage: number) => app.stage(stage).getByRole("button", { name: /^\d+ constants$/ }).first();
  await expect(app.stage(1).getByText("tensor.pad").first()).toBeInViewport();
  await expect(app.stage(2).locator(".line", { hasText: "tosa.const" })).toHaveCount(0);
  await fold(1).press("Enter");
  await app.stage(1).locator(".line", { hasText: "tosa.const" }).nth(1).click();
  await expect(app.stage(2).locator(".related")).toContainText("tosa.const");

  await page.keyboard.press("Escape");
  await page.getByRole("checkbox", { name: "Changes" }).check();
  await expect(app.stage(3).getByRole("button", { name: /^Constants: \d+ removed, \d+ added/ })).toBeVisible();
});

test("a long column keeps its line when its width changes while it is far from the screen", async ({ app, page }) => {
  await page.setViewportSize({ width: 1600, height: 800 });
  const bert = example("torch_bert_12layer_narrow_elided.mlir");
  await app.open(linkTo({ source: bert, pipeline: `${pipeline.slice(0, -1)},cse,canonicalize,convert-scf-to-cf)` }));
  const listing = app.stage(1).getByRole("group", { name: "IR" });
  const topLine = () =>
    listing.evaluate((scroller) => {
      const { left, top } = scroller.getBoundingClientRect();
      return document.elementFromPoint(left + 60, top + 16)?.closest(".line")?.getAttribute("data-number");
    });
  await expect(page.getByText("9 passes ran")).toBeVisible();
  await listing.evaluate((scroller) => scroller.scrollTo(0, 20_000));
  await expect.poll(async () => Number(await topLine())).toBeGreaterThan(200);
  const place = await topLine();

  await app.stage(9).scrollIntoViewIfNeeded();
  await expect.poll(() => listing.locator(".line").count()).toBeLessThan(2);
  await page.setViewportSize({ width: 900, height: 800 });
  await app.stage(1).scrollIntoViewIfNeeded();
  await expect.poll(() => listing.locator(".line").count()).toBeGreaterThan(2);
  await expect.poll(topLine).toBe(place);
});

test("Find goes through a column, its folds, a diff and Compare", async ({ app, page }) => {
  await app.open(linkTo({ source, pipeline }));
  const column = app.stage(1);
  await app.button("Search stage 1").click();
  await page.keyboard.type("LINALG.DEPTHWISE");
  await expect(column).toContainText("1 of 4");
  await page.keyboard.press("Shift+Enter");
  await expect(column).toContainText("4 of 4");
  await expect(column.locator(".found")).toBeInViewport();
  await app.button("Previous match").dblclick();
  await expect(column).toContainText("2 of 4");

  const field = column.getByRole("searchbox");
  await field.fill("tosa.const_shape");
  await expect(column.locator(".found")).toContainText("tosa.const_shape");
  await expect(column.locator(".found")).toBeInViewport();
  await expectAccessible(page, ".columns");

  await field.fill("tosa.conv2d");
  await expect(column).toContainText("Not found");
  await page.getByRole("checkbox", { name: "Changes" }).check();
  await expect(column.locator(".found")).toHaveAttribute("data-change", "removed");
  await field.press("Escape");
  await expect(field).toBeHidden();
  await page.keyboard.press("ControlOrMeta+f");
  await expect(field).toBeFocused();

  await page.getByRole("button", { name: "Compare", exact: true }).click();
  await app.button("Search both stages").click();
  await page.keyboard.type("return");
  const compare = page.getByRole("region", { name: "Compare" });
  await expect(compare).toContainText("1 of 2");
  await expect(compare.locator(".found")).toBeInViewport();
});

test("a hand-out has the chosen stages whole and unclipped, or with Focus", async ({ app, page }) => {
  await app.open(linkTo({ source, pipeline, view: { op: convolution } }));
  await expect(app.stage(1).locator(".heir")).toBeVisible();
  await app.button("Copy stage 6").click();
  await expect.poll(() => app.clipboard()).toContain("scf.for");
  const lines = (await app.clipboard()).trimEnd().split("\n").length;

  await app.choose("Export", "Print a hand-out");
  const dialog = page.getByRole("dialog", { name: "Print a hand-out" });
  await dialog.getByRole("checkbox", { name: "Input" }).uncheck();
  await expect(dialog).toContainText(`1 stage, whole: ${lines} lines.`);
  await expectAccessible(page, "dialog");
  await page.evaluate(() => (window.print = () => void (document.title = "printed")));
  await dialog.getByRole("button", { name: "Print", exact: true }).click();
  await expect(page).toHaveTitle("printed");

  await page.emulateMedia({ media: "print" });
  const paper = page.locator(".handout");
  await expect(app.editor).toBeHidden();
  await expect(paper.getByRole("heading", { level: 2 })).toHaveText(["Stage 6: convert-linalg-to-loops"]);
  const numbers = await paper.locator("section > div").evaluateAll((all) => all.map((line) => Number(line.dataset.gutter)));
  expect(numbers).toEqual(Array.from({ length: lines }, (_, index) => index + 1));
  expect(await paper.evaluate((element) => element.scrollWidth <= element.clientWidth)).toBe(true);
  await page.emulateMedia({ media: "screen" });
  await page.keyboard.press("Escape");
  await expect(paper).toHaveCount(0);

  await page.getByRole("checkbox", { name: "Focus" }).check();
  await page.keyboard.press("ControlOrMeta+p");
  await expect(dialog).toContainText("4 stages, with Focus");
  await expect(paper.locator("section")).toContainText(["tosa.conv2d", "linalg.conv_2d", "memref.alloc", "scf.for"]);
  await expect(paper).not.toContainText("tosa.rescale");
});
