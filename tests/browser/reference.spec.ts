import { expect, expectAccessible, moduleNamed, site, test } from "./playground";

test("the op reference has an address for each op, and opens its example beside the draft", async ({ app, page }) => {
  await app.open();
  await app.lower("mine");
  await page.goto(`${site()}#ops/tosa.gather`);
  const reference = page.getByRole("dialog", { name: "TOSA ops" });
  await expect(reference.getByRole("article")).toContainText("@gather");
  await expect(reference.getByRole("listitem")).toHaveCount(94);
  await expectAccessible(page);

  await reference.getByRole("searchbox").fill("Pool");
  await reference.getByRole("button", { name: "tosa.max_pool2d" }).click();
  await expect(page).toHaveURL(/#ops\/tosa.max_pool2d$/);
  await expect(reference).toContainText("Lowered by tosa-to-linalg-named");
  await app.button("Open in the playground").click();
  await expect(app.stage(1)).toContainText("linalg.pooling_nhwc_max");
  await app.button("Back to my draft").click();
  await app.expectModule("mine");
});

test("the explorer steps through a linalg op's loops", async ({ app, page }) => {
  await app.open(`${site()}#ops/tosa.reduce_sum`);
  await app.button("Open in the playground").click();
  await app.stage(1).getByRole("group", { name: "IR" }).getByText("linalg.reduce").click();
  await app.button("Explore indexing").click();
  const inspector = page.getByRole("region", { name: "Inspector" });
  for (let steps = 0; steps < 4; steps++) {
    await expect(inspector).toContainText(`Point ${steps + 1} of 6`);
    await inspector.getByRole("button", { name: "Next" }).click();
  }
  await expect(inspector.locator("figcaption strong")).toHaveText(["Reads %arg0[1, 1]", "Updates %1[1]"]);
  await inspector.getByRole("slider", { name: "d0" }).press("Home");
  await expect(inspector).toContainText("Reads %arg0[0, 1]");
  await expectAccessible(page);
});

test("the explorer numbers a tiled nest's visits", async ({ app, page }) => {
  await app.open();
  await app.paste(moduleNamed("tiled").replaceAll("4xf32", "4x4xf32"));
  await app.pipeline.fill(
    "builtin.module(func.func(tosa-to-linalg),one-shot-bufferize{bufferize-function-boundaries}," +
      "convert-linalg-to-affine-loops,func.func(affine-loop-tile{tile-size=2}))",
  );
  await app.stage(4).getByRole("group", { name: "IR" }).getByText("affine.for").first().click();
  await app.button("Explore indexing").click();
  const inspector = page.getByRole("region", { name: "Inspector" });
  const written = inspector.locator("figure.written");
  await expect(written.locator("i")).toHaveText("1 2 5 6 3 4 7 8 9 10 13 14 11 12 15 16".split(" "));
  await inspector.getByRole("button", { name: "Previous" }).click();
  await expect(inspector).toContainText("Point 16 of 16");
  await expect(written.locator(".current")).toHaveText("16");
  await expectAccessible(page);
});

test("ops are found by name first, by a framework's name, and by a short address", async ({ page, app }) => {
  await app.open(`${site()}#ops/cast`);
  const reference = page.getByRole("dialog", { name: "TOSA ops" });
  const shown = reference.getByRole("heading", { level: 3 });
  await expect(shown).toHaveText("tosa.cast");
  await expect(reference.getByRole("alert")).toHaveCount(0);
  await reference.getByRole("searchbox").fill("conv");
  await expect(shown).toHaveText("tosa.conv2d");
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(page).toHaveURL(/#ops\/tosa.conv3d$/);
  await reference.getByRole("searchbox").fill("relu");
  await expect(shown).toHaveText("tosa.clamp");
  await expect(reference.getByRole("article")).toContainText("frameworks call relu");
});
