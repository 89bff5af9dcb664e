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

const THREE_MISTAKES = `func.func @f(%input: tensor<2x3xfloat32>) -> tensor<2x3xfloat32> {
  %size = tosa.abs %inptu : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %cut = tosa.relu %size
    : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %cut : tensor<2x3xf32>
}`;

test("every mistake is underlined and listed, each with its own fix", async ({ app, page }) => {
  await app.paste(THREE_MISTAKES);
  const errors = page.getByRole("region", { name: "Input", exact: true }).locator(".diagnostic.error");
  await expect(page.locator(".cm-lintRange-error")).toHaveText(["float32", "float32", "%inptu", "tosa.relu"]);
  await expect(errors.locator(".fix")).toHaveText([
    "Fix: Replace float32 by f32 in 2 places",
    "Fix: Replace %inptu by %input",
    "Fix: Write it as tosa.clamp",
  ]);
  for (const left of [3, 2, 1]) {
    await expect(errors.locator(".fix")).toHaveCount(left);
    await errors.last().locator(".fix").click();
    await expect(errors).toHaveCount(left - 1);
  }
  await expect(app.stage(1)).toContainText("arith.maximumf");
});

test("a remark has a fix too, which writes the operands that were forgotten", async ({ app, page }) => {
  await app.paste(`func.func @f(%x: tensor<2xf32>) -> tensor<2xf32> {
  %square = tosa.mul %x, %x : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %square : tensor<2xf32>
}`);
  await expect(page.locator(".diagnostic.remark", { hasText: "mlir-opt 22 would refuse this text" })).toBeVisible();
  await app.button("Fix: Write the op as it was upgraded").click();
  await expect.poll(() => app.source()).toContain("%square = tosa.mul %x, %x, %shift :");
});
