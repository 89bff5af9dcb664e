// The outline of the input's layers.

import { example, expect, expectAccessible, linkTo, moduleNamed, test } from "./playground";

test("the outline lists a network's layers, selects them, and follows the selection", async ({ app, page }) => {
  await app.open(linkTo({ source: example("torch_resnet18_elided.mlir"), pipeline: "tosa-to-linalg-named" }));
  await app.button("Outline").click();
  const list = page.getByRole("listbox", { name: "Layers" });
  const [rows, selected] = [list.getByRole("option"), list.getByRole("option", { selected: true })];
  const picked = app.editor.locator(".picked");
  await expect(rows.nth(2)).toHaveText(/^128.*tosa.conv2d.*1x112x112x64xf32$/);
  await rows.nth(2).click();
  await expect(picked).toContainText("%125 = tosa.conv2d");
  await page.keyboard.press("ArrowDown");
  await expect(selected).toContainText("tosa.transpose");
  await expectAccessible(page, ".input");

  const filter = page.getByRole("searchbox", { name: "Filter layers" });
  await filter.fill("conv 7x7x512");
  await expect(rows).toHaveCount(5);
  await filter.press("Enter");
  await expect(picked).toContainText("-> tensor<1x7x7x512xf32>");
  await filter.fill("");
  await expect(rows.and(selected)).toHaveAttribute("aria-posinset", /^\d{3}$/);
  await expect(selected).toBeInViewport();
  expect(await rows.count()).toBeLessThan(100);

  const link = await app.share();
  await page.goto("about:blank");
  await app.open(link);
  await expect(selected).toBeInViewport();
  await app.paste(moduleNamed("named").replace("xf32>\n", 'xf32> loc("<b>head</b>")\n'));
  await expect(rows).toHaveText([/@named/, /tosa.exp.*<b>head<\/b>.*4xf32/]);
  await app.paste("func.func @broken(");
  await expect(page.getByRole("region", { name: "Outline" })).toContainText("The input has an error");
  await list.press("o");
  await expect(list).toHaveCount(0);
});
