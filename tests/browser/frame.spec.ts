// What is around the stages: the pipeline's field, the chips, and the layout.

import type { Locator } from "@playwright/test";
import { example, expect, expectAccessible, linkTo, test } from "./playground";

const PHONE = { width: 390, height: 844 };

const heightOf = (element: Locator) => element.evaluate((element) => element.getBoundingClientRect().height);

test("a long pipeline takes one line, and all its chips show, grouped by level", async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await app.open(linkTo({ source: example("keras_dscnn_int8.mlir"), pipeline: "" }));
  await app.choose("Presets", "To LLVM");
  const passes = page.getByRole("navigation", { name: "Passes" });
  await expect(app.button("Go to the LLVM IR")).toBeInViewport({ ratio: 1, timeout: 30_000 });
  const levels = await passes.getByRole("group").evaluateAll((groups) => groups.map((group) => group.ariaLabel));
  expect(levels).toEqual(["TOSA", "Linalg", "Buffers", "Loops", "LLVM"]);
  expect(await passes.evaluate((row) => row.scrollWidth - row.clientWidth)).toBe(0);
  expect(await heightOf(app.pipeline)).toBe(32);

  await app.pipeline.click();
  expect(await app.pipeline.evaluate((field) => field.scrollHeight - field.clientHeight)).toBe(0);
  // The field closes under this click, which must still count.
  const bufferize = passes.getByRole("group", { name: "Buffers" }).getByRole("button").first();
  await bufferize.click({ delay: 100 });
  await expect(app.stage(12)).toBeInViewport();
  expect(await heightOf(app.pipeline)).toBe(32);
  await bufferize.hover();
  await expect(passes.getByText("12 one-shot-bufferize: changed")).toBeVisible();
  await expectAccessible(page, ".pipeline", ".strip");

  await page.setViewportSize(PHONE);
  await app.button("Overview").click();
  await page.getByRole("combobox", { name: "Stage to count" }).selectOption({ index: 25 });
  await expect(app.button("Go to 25,")).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
});

test("a reload keeps the layout, but a link that is followed again shows the sender's", async ({ app, page }) => {
  const link = linkTo({ source: example("keras_dscnn_int8.mlir"), pipeline: "tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith" });
  const [changes, focus] = [page.getByRole("checkbox", { name: "Changes" }), page.getByRole("checkbox", { name: "Focus" })];
  const divider = page.getByRole("separator", { name: "Width of the editor" });
  for (const address of [undefined, link]) {
    await page.goto("about:blank");
    await app.open(address);
    await app.button("Go to 2,").click();
    await changes.check();
    await focus.check();
    await divider.press("ArrowRight");
    const width = await divider.getAttribute("aria-valuenow");
    await app.button("Overview").click();

    await page.reload();
    await expect(page.getByRole("region", { name: "Rules of stage 2" })).toBeVisible();
    await expect(divider).toHaveAttribute("aria-valuenow", width ?? "");
    await page.getByRole("button", { name: "Stages", exact: true }).click();
    await expect(changes).toBeChecked();
    await expect(focus).toBeChecked();
  }
  await expect(page, "looking is no edit").toHaveURL(link);
  await page.goto("about:blank");
  await app.open(link);
  await expect(changes).not.toBeChecked();
});

test("on a phone the graph is drawn within the screen", async ({ app, page }) => {
  await page.setViewportSize(PHONE);
  await app.open(linkTo({ source: example("keras_dscnn_int8.mlir"), pipeline: "tosa-to-linalg-named" }));
  await app.button("Graph").click();
  const graph = page.getByRole("region", { name: "Graph" });
  await expect(graph.getByText("tosa.conv2d").first()).toBeInViewport();
  await expect(graph).toBeInViewport({ ratio: 0.99 });
});
