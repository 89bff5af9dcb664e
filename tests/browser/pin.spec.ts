// Pinning a run, and comparing another pipeline with it.

import { FUSED, UNFUSED } from "./pipelines";
import { type Playground, example, expect, expectAccessible, linkTo, test } from "./playground";

const cost = (app: Playground, figure: RegExp) =>
  app.page.getByRole("table", { name: "Differences in cost" }).getByRole("row", { name: figure }).getByRole("cell");

async function expectFusionsCost(app: Playground) {
  await expect(cost(app, /^Allocations/)).toHaveText(["33", "23", "−10 (30%)"]);
  await expect(cost(app, /allocated/i)).toHaveText(["110,056", "125,708", "+15,652 (14%)"]);
}

test("a pinned run stands beside the next, with the differences in cost, in the draft and in a link", async ({ app, page }) => {
  await app.open(linkTo({ source: example("keras_dscnn_int8.mlir"), pipeline: UNFUSED }));
  await page.getByRole("button", { name: "Pin", exact: true }).click();
  const compare = page.getByRole("region", { name: "Compare" });
  await expect(cost(app, /^Allocations/)).toHaveText(["33", "33", "same"]);
  await expect(compare).toContainText("Both runs have the same passes");

  await app.pipeline.fill(FUSED);
  await expectFusionsCost(app);
  await expect(compare).toContainText("This run adds linalg-fuse-elementwise-ops.");
  const pinnedLines = compare.locator('.line[data-stage="14"]');
  await app.button("Search both stages").click();
  await compare.getByRole("searchbox").fill("linalg.conv_2d");
  await pinnedLines.filter({ hasText: "linalg.conv_2d" }).first().click();
  await expect(page.getByRole("region", { name: "Inspector" })).toContainText("tosa.conv2d");
  await page.getByRole("checkbox", { name: "Focus" }).check();
  await expect(pinnedLines.and(page.locator(".related")).first()).toBeVisible();
  await expect(compare.locator('.line.related[data-stage="12"]').first()).toBeVisible();
  await expectAccessible(page);

  await page.reload();
  await expectFusionsCost(app);
  const link = await app.share();
  await app.button("Unpin").click();
  await expect(app.stage(1)).toBeVisible();
  await app.button("Undo").click();
  await expectFusionsCost(app);
  await app.button("Use the pinned pipeline").click();
  await expect(app.pipeline).toHaveValue(UNFUSED);

  await page.goto("about:blank");
  await app.open(link);
  await expect(app.pipeline).toHaveValue(FUSED);
  await expectFusionsCost(app);
});

test("the pinned run follows the text, and says why either run stops short", async ({ app, page }) => {
  const pinned = { pipeline: "tosa-to-linalg,one-shot-bufferize" };
  await app.open(linkTo({ source: example("dense_layer.mlir"), pipeline: "cse", pinned, view: { layout: "compare" } }));
  const compare = page.getByRole("region", { name: "Compare" });
  await expect(compare).toContainText(/Pass \d of the pinned run, .*, failed/);

  await app.paste("func.func @other(%x: tensor<4xf32>) -> tensor<4xf32> {\n%0 = tosa.abs %x : (tensor<4xf32>) -> tensor<4xf32>\nreturn %0 : tensor<4xf32>\n}");
  await expect(compare.locator('.line[data-stage="3"]', { hasText: "math.absf" })).toBeVisible();
  await expect(compare.locator('.line[data-stage="1"]', { hasText: "tosa.abs" })).toBeVisible();
  await expect(compare).not.toContainText("failed");

  await app.pipeline.fill("one-shot-bufferize");
  await expect(compare).toContainText("Pass 1 failed, so this run did not reach its end.");
  await app.pipeline.fill("builtin.module(");
  await expect(compare).toContainText("The pipeline has an error.");
  await page.getByRole("combobox", { name: "Left stage" }).selectOption("Input");
  await expect(page.getByRole("table", { name: "Differences in cost" })).toBeHidden();
});
