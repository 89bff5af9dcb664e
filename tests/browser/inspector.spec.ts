// The inspector on a real network: operands, a worked element, Isolate, and room for the op beside it.

import type { Locator, Page } from "@playwright/test";
import { example, expect, expectAccessible, linkTo, moduleNamed, test } from "./playground";

const source = example("keras_dscnn_int8.mlir");
const lineOf = (text: string) => source.split("\n").findIndex((line) => line.includes(text)) + 1;
const [convolution, rescale] = [lineOf("%66 = tosa.conv2d"), lineOf("%67 = tosa.rescale")];
const pipeline = "tosa-to-linalg-named,tosa-to-linalg";
const onRescale = linkTo.bind(null, { source, pipeline, view: { op: { name: "tosa.rescale", line: rescale } } });

const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const title = (page: Page) => region(page, "Inspector").getByRole("heading", { level: 2 });

async function box(locator: Locator) {
  const found = await locator.boundingBox();
  if (!found) throw new Error("It is not drawn.");
  return found;
}

test("operands have roles and values, and Check's values work out an element", async ({ app, page }) => {
  await app.open(onRescale());
  const [inspector, values] = [region(page, "Inspector"), region(page, "Values")];
  await expect(inspector).toContainText("input %66 : tensor<1x25x5x32xi32> from tosa.conv2d");
  await expect(inspector).toContainText("output_zp = -128");
  await expect(inspector).toContainText(/effective scale = 0\.\d+ to 0\.\d+ in 32 channels/);

  await app.button("Work out one element").click();
  const working = page.getByRole("group", { name: "One element, worked out" });
  await working.getByLabel("Index on axis 3").fill("5");
  await expect(working).toContainText(/the scale of channel 5.*round\(-?\d+ × \d+ \/ 2\^\d+\)/);
  const scaled = /input\[0, 0, 0, 5\]: (-?\d+)/.exec(await working.innerText())?.[1] ?? "missing";
  await app.button("All elements").click();
  await expect(values.locator(".worked")).toHaveText(await working.locator("output").innerText());

  // The values follow a click in the editor, and the element stays.
  await app.editor.getByText("tosa.conv2d").first().click();
  await expect(values.getByRole("heading")).toHaveText("tosa.conv2d in the input");
  await expect(working).toContainText("Sum of 18 products, with 22 more in the padding");
  await expect(working.locator("output")).toHaveText(scaled);
  const cell = values.getByRole("row").nth(3).locator("td").nth(1);
  await cell.click();
  await expect(working.getByLabel("Index on axis 2")).toHaveValue("2");
  await expect(working.locator("output")).toHaveText(await cell.innerText());
  await expectAccessible(page, ".dock");

  // The lowered convolution comes to the same number.
  await expect(region(page, "Check")).toContainText("Every stage gives the same result");
  await page.keyboard.press("l");
  await expect(values.getByRole("heading")).toContainText("linalg.conv_2d_nhwc_fhwc stage 1");
  await expect(working).toContainText("After 39 turns");
  await expect(inspector).toContainText("(your %66)");
  await expect(working.locator("output")).toHaveText(await cell.innerText());
});

test("Isolate opens an op or a range beside the draft, and Back returns", async ({ app, page }) => {
  await app.open(onRescale());
  await expect(title(page)).toContainText("tosa.rescale");
  await app.button("Range").click();
  await page.keyboard.press("k");
  await app.button(`Isolate lines ${convolution}–${rescale}`).click();
  await expect(app.stage(1)).toContainText("linalg.conv_2d_nhwc_fhwc");
  await expect(app.editor).not.toContainText("tosa.clamp");
  expect((await app.source()).match(/= tosa\.\w+/g)).toEqual(["= tosa.conv2d", "= tosa.rescale"]);
  await expect(app.pipeline).toHaveValue(pipeline);

  await page.goBack();
  await expect(title(page)).toContainText("tosa.rescale");
  await app.editor.getByText("tosa.rescale").first().click();
  await app.editor.getByText("tosa.clamp").first().click({ modifiers: ["Shift"] });
  await expect(app.button(`Isolate lines ${rescale}–${rescale + 1}`)).toBeVisible();

  // An op of a later stage goes on through the passes after it.
  await app.editor.getByText("tosa.conv2d").first().click();
  await region(page, "Inspector").getByRole("button", { name: "linalg.conv_2d_nhwc_fhwc" }).first().click();
  await expect(title(page)).toContainText("in stage 1");
  await app.button("Isolate").click();
  await expect(app.editor).toContainText("linalg.conv_2d_nhwc_fhwc");
  await expect(app.pipeline).not.toHaveValue(/named/);
});

test("the selection outlasts a half-typed pass, and Check's fields do not outlast their module", async ({ app, page }) => {
  await app.open(onRescale());
  await region(page, "Inspector").getByRole("button", { name: "linalg.generic" }).click();
  await expect(title(page)).toContainText("in stage 2");
  await app.pipeline.fill(`cs,${pipeline}`);
  await expect(app.pipeline).toHaveAttribute("aria-invalid", "true");
  await app.pipeline.fill(`cse,${pipeline}`);
  await expect(title(page)).toContainText("linalg.generic in stage 3");

  const check = region(page, "Check");
  await page.getByRole("button", { name: "Check", exact: true }).click();
  await check.getByRole("textbox", { name: "Argument 0 tensor<1x49x10x1xi8>" }).fill("1, 2, 3");
  await app.paste(moduleNamed("next"));
  await expect(check).not.toContainText("Argument 0");
  await app.button("Run on these inputs").click();
  await expect(check.getByRole("textbox", { name: "Argument 0 tensor<4xf32>" })).toHaveValue("");
  await expect(check).toContainText("Every stage gives the same result");
});

test("a remark names the page's switch, and leaves room for the IR above the explorer", async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await app.open(linkTo({ source: example("softmax.mlir"), pipeline: "tosa-to-linalg" }));
  await expect(app.stage(1)).toContainText("the switch “As MLIR 22” gives");
  await expect(app.stage(1)).not.toContainText("--as-mlir-22");
  await app.stage(1).getByText("linalg.reduce").first().click();
  await app.button("Explore indexing").click();
  await expect(region(page, "Inspector")).toContainText("Point 1 of");
  expect((await box(app.stage(1).getByRole("group", { name: "IR" }))).height).toBeGreaterThanOrEqual(10 * 20);
});

test("on a phone the selected op stays above the inspector", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await app.open(linkTo({ source: example("dense_layer.mlir"), pipeline }));
  const expectUncovered = (pane: Locator) =>
    expect(async () => {
      const [op, inspector] = [await box(pane.locator(".picked")), await box(region(page, "Inspector"))];
      expect(op.y).toBeGreaterThanOrEqual(0);
      expect(op.y + 20).toBeLessThanOrEqual(inspector.y);
    }).toPass();

  const op = app.stage(1).getByText("linalg.batch_matmul");
  await op.evaluate((line) => {
    line.scrollIntoView({ block: "end" });
  });
  await op.click();
  await expectUncovered(app.stage(1));
  await page.keyboard.press("h");
  await expect(title(page)).toContainText("in the input");
  await expectUncovered(app.editor);
  await expectAccessible(page, ".dock");
});
