import type { Locator } from "@playwright/test";
import { example, expect, expectAccessible, linkTo, site, test } from "./playground";

const source = example("keras_dscnn_int8.mlir");
const state = {
  source,
  pipeline: "builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith{include-apply-rescale=true},tosa-to-tensor))",
  view: {
    focus: true,
    stage: { pass: "tosa-to-tensor", occurrence: 0 },
    op: { name: "tosa.rescale", line: source.split("\n").findIndex((line) => line.includes("tosa.rescale")) + 1 },
  },
};
const address = () => linkTo(state).replace("#", "?embed#");

const ROW_PIXELS = 20;
const rowsOf = async (listing: Locator) => ((await listing.boundingBox())?.height ?? 0) / ROW_PIXELS;
const overflowOf = (box: Locator) => box.evaluate((it) => ({ x: it.scrollWidth - it.clientWidth, y: it.scrollHeight - it.clientHeight }));

test("an embed of 760x400 has room for a layer, with Focus and values", async ({ app, page }) => {
  await page.setViewportSize({ width: 760, height: 400 });
  await app.open(address());
  const column = app.stage(4);
  await expect(page.getByRole("checkbox", { name: "Focus" })).toBeChecked();
  await expect(column.locator(".line", { hasText: "linalg.generic" }).first()).toBeInViewport();
  await expect(page.locator(".cm-line.picked")).toBeInViewport({ ratio: 0.9 });
  expect(await rowsOf(column.locator(".listing"))).toBeGreaterThan(14);
  expect((await overflowOf(page.locator(".cm-scroller"))).x).toBe(0);
  expect(await overflowOf(page.locator(".page"))).toEqual({ x: 0, y: 0 });

  await page.getByRole("button", { name: "Check", exact: true }).click();
  await column.getByRole("button", { name: "Show values" }).click();
  await expect(page.getByRole("region", { name: "Values" })).toContainText("linalg.generic");
  await expect(page.getByRole("region", { name: "Values" }).getByRole("cell").first()).toBeInViewport({ ratio: 1 });
  expect(await rowsOf(column.locator(".listing"))).toBeGreaterThan(11);
  expect(await overflowOf(page.locator(".page"))).toEqual({ x: 0, y: 0 });
  await expectAccessible(page);

  await page.setViewportSize({ width: 360, height: 400 });
  await expect(page.getByRole("link", { name: "Open in Stepdown" })).toBeInViewport({ ratio: 1 });
  expect(await overflowOf(page.locator(".page"))).toEqual({ x: 0, y: 0 });
});

test("an embed opens on its stage although Focus narrows those before it", async ({ app, page }) => {
  await page.setViewportSize({ width: 760, height: 400 });
  const view = { ...state.view, stage: { pass: "tosa-to-linalg", occurrence: 0 } };
  await app.open(linkTo({ ...state, view }).replace("#", "?embed#"));
  await expect(app.stage(1)).toContainText("no change to this op");
  await expect(app.stage(2).getByRole("heading")).toBeInViewport({ ratio: 1 });
});

test("an embed never scrolls the page that holds it", async ({ page }) => {
  // The frame's lower half is below the window.
  const body = `<div style="height: 400px"></div><iframe src="${address()}" width="760" height="400"></iframe><div style="height: 2000px"></div>`;
  await page.setViewportSize({ width: 1000, height: 600 });
  await page.route(`${site()}blog`, (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto(`${site()}blog`);
  const frame = page.frameLocator("iframe");
  const stage = (number: number) => frame.getByRole("region", { name: `Stage ${number}: ` });
  await expect(stage(4).locator(".line").first()).toBeInViewport();

  await frame.getByRole("button", { name: "Go to 1, " }).click();
  await expect(stage(1)).toBeInViewport({ ratio: 0.2 });
  await frame.getByRole("checkbox", { name: "Focus" }).uncheck();
  await page.keyboard.press("l");
  await expect(frame.locator(".line.picked")).toBeAttached();
  await page.keyboard.press("e");
  await expect(frame.getByRole("textbox", { name: "Input module" })).toBeFocused();
  expect(await page.evaluate(() => scrollY)).toBe(0);
});
