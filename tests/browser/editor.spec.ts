import { expect, expectAccessible, linkTo, moduleNamed, test } from "./playground";

test("ops, attributes and enums are completed, and explained on hover", async ({ app, page }) => {
  await app.open(linkTo({ source: moduleNamed("f"), pipeline: "tosa-infer-shapes" }));
  await app.expectModule("f");
  await app.editor.focus();
  await app.editor.getByText("tosa.exp").hover();
  await expect(page.getByRole("tooltip")).toContainText(/Operands.*input1.*Lowered by.*tosa-to-linalg/);

  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.press("End");
  const choose = async (typed: string, option: RegExp) => {
    await page.keyboard.type(typed);
    await page.getByRole("option", { name: option }).click();
  };
  await choose("\n%1 = tosa.maxim", /^tosa.maximum/);
  await choose(" %x, %x {na", /^nan_mode/);
  await choose("IG", /^IGNORE/);
  await page.keyboard.type("} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>");
  await expect(app.editor).toContainText("%1 = tosa.maximum %x, %x {nan_mode = IGNORE}");
  await expect(app.stage(1)).toContainText("nan_mode = IGNORE");

  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Home");
  await page.keyboard.press("F1");
  await expect(page.getByRole("tooltip")).toContainText("func.return");
});

test("a replacement made through search reaches the passes", async ({ app, page }) => {
  await app.open(linkTo({ source: `// é🙂\r\n${moduleNamed("f").replaceAll("\n", "\r\n")}`, pipeline: "cse" }));
  await app.expectModule("f");

  await app.button("Find and replace").click();
  await page.getByRole("textbox", { name: "Find" }).pressSequentially("4xf32");
  await page.getByRole("textbox", { name: "Replace" }).pressSequentially("17xf16");
  await expectAccessible(page);
  await app.button("replace all").click();
  await expect(app.stage(1)).toContainText("tosa.exp %arg0 : (tensor<17xf16>) -> tensor<17xf16>");
});

test("Format keeps comments, says what went, and is undone in one step", async ({ app, page }) => {
  const source = `// mine\n${moduleNamed("f").replace("tosa.exp", "   tosa.exp")}`;
  await app.open();
  await app.paste(source);
  await app.button("Format").click();
  await expect(page.getByRole("alert")).toContainText("replaced 1 value name.");
  expect(await app.source()).toMatch(/^\/\/ mine\nmodule \{\n.*\n {4}%0 = tosa.exp %arg0/);
  await page.keyboard.press("ControlOrMeta+z");
  expect(await app.source()).toBe(source);

  await app.paste("func.func @broken(");
  await app.button("Format").click();
  await expect(page.getByRole("alert")).toContainText("the input has an error");
});

test("Continue from here takes a stage and the passes after it, in one step", async ({ app, page }) => {
  await app.open(linkTo({ source: moduleNamed("f"), pipeline: "tosa-to-linalg,cse" }));
  await app.stage(1).getByRole("button", { name: "Continue from here" }).click();
  await expect(app.editor).toContainText("linalg.generic");
  await expect(app.pipeline).toHaveValue("builtin.module(cse)");
  await expect(app.stages).toHaveCount(1);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.pipeline).toHaveValue("tosa-to-linalg,cse");
  expect(await app.source()).toBe(moduleNamed("f"));
});

test("long constants are folded, and still run and copied", async ({ app, page }) => {
  const source = `func.func @f() -> (tensor<300xi8>, tensor<300xi8>) {
  %0 = arith.constant dense<"0x${"2A01".repeat(150)}"> : tensor<300xi8>
  %1 = arith.constant dense<[${"7, ".repeat(299)}8]> : tensor<300xi8>
  return %0, %1 : tensor<300xi8>, tensor<300xi8>
}`;
  await app.open();
  await app.paste(source);
  await app.expectModule("f");
  await expect(app.editor).toContainText('dense<"…300 bytes…"> : tensor<300xi8>');
  expect(await app.source()).toBe(source);
  await app.editor.getByText("…300 values…").click();
  await expect(app.editor).toContainText("dense<[7, 7, ");
  await page.keyboard.press("ArrowLeft");
  await expect(app.editor).toContainText("…300 values…");
  await page.keyboard.press("Enter");
  await expect(app.editor).toContainText("dense<[7, 7, ");
});
