import { expect, test } from "./playground";

const UNRANKED = `// Keep this comment.
func.func @total(%x: tensor<4x8xf32>) -> tensor<*xf32> {
  %sum = tosa.reduce_sum %x {axis = 0 : i32} : (tensor<4x8xf32>) -> tensor<*xf32>
  return %sum : tensor<*xf32>
}`;

test.beforeEach(async ({ app }) => {
  await app.open();
  await app.pipeline.fill("tosa-to-linalg");
  await app.paste(UNRANKED);
  await expect(app.stage(1)).toContainText("its result is unranked");
});

test("one click inserts the pass that is missing", async ({ app }) => {
  await app.button("Fix: Insert tosa-infer-shapes").click();
  await expect(app.pipeline).toHaveValue("builtin.module(func.func(tosa-infer-shapes,tosa-to-linalg))");
  await expect(app.stage(2)).toContainText("linalg.reduce");
});

test("one click writes the inferred type, and undo takes it back", async ({ app, page }) => {
  await app.button("Fix: Write the result's type as tensor<1x8xf32>").click();
  await expect(app.stage(1)).toContainText("linalg.reduce");
  expect(await app.source()).toBe(UNRANKED.replaceAll("*x", "1x8x"));
  await page.keyboard.press("ControlOrMeta+z");
  expect(await app.source()).toBe(UNRANKED);
});
