import { example, expect, expectAccessible, linkTo, moduleNamed, test } from "./playground";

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
  await expect(app.editor).toContainText("%1 = tosa.maximum %input1, %input2 : (type, type) -> type");
  await choose("%", /^%x.*tensor<4xf32>/);
  await page.keyboard.press("Tab");
  await choose("%x {na", /^nan_mode/);
  await choose("IG", /^IGNORE/);
  await page.keyboard.type("}");
  for (let types = 0; types < 3; types++) {
    await page.keyboard.press("Tab");
    await page.keyboard.type("tensor<4xf32>");
  }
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

test("Enter after a whole word starts a line, and a completed op has what it needs", async ({ app, page }) => {
  await app.open(linkTo({ source: "func.func @f(%image: tensor<4xf32>) {\n}", pipeline: "cse" }));
  await expect(app.input.getByRole("listitem")).toBeVisible();
  await app.editor.press("End");
  await page.keyboard.type("\n  retur");
  await expect(page.getByRole("option", { name: /^return/ })).toBeVisible();
  await page.keyboard.type("n\n// after\n");
  await expect(app.editor.locator(".cm-line")).toHaveText([/@f/, "  return", "  // after", "  ", "}"]);
  await expect(app.stage(1)).toContainText("return");

  const completions = {
    "tosa.reduce_sum": "%input {axis = value} : (type) -> type",
    "arith.cmpi": "predicate, %lhs, %rhs : type",
    "tensor.extract": "%tensor[%indices] : type",
  };
  for (const [op, rest] of Object.entries(completions)) {
    await page.keyboard.type(`%0 = ${op}`);
    await page.getByRole("option", { name: op, exact: true }).click();
    await expect(app.editor).toContainText(`%0 = ${op} ${rest}`);
    for (const key of ["Escape", "End", "Enter"]) await page.keyboard.press(key);
  }
});

test("a plain search is plain in a large text too, both ways, and so is its replacement", async ({ app, page }) => {
  const padding = `// ${"a".repeat(250)}\n`.repeat(18_000);
  await app.open();
  await app.paste(`// one f(x).\n${padding}// fxy\n// two f(x).\n${moduleNamed("f")}`);
  await app.expectModule("f");
  await page.keyboard.press("ControlOrMeta+f");
  const [find, current] = [page.getByRole("textbox", { name: "Find" }), app.editor.locator(".cm-activeLine")];
  await expect(page.getByRole("checkbox", { name: "regexp" })).not.toBeChecked();
  await find.fill("f(x).");
  for (const [key, line] of [["Enter", "one"], ["Enter", "two"], ["Shift+Enter", "one"], ["Shift+Enter", "two"]]) {
    await find.press(key);
    await expect(current).toHaveText(`// ${line} f(x).`);
  }
  await page.getByRole("textbox", { name: "Replace" }).fill("$& \\n");
  await app.button("replace all").click();
  await expect(app.editor).toContainText("// two $& \\n");
  await page.getByRole("checkbox", { name: "regexp" }).check();
  await find.press("Enter");
  await expect(current).toHaveText("// fxy");
  await find.fill("f(");
  await expect(find).toHaveAttribute("aria-invalid", "true");
});

test("a network opens on its first op that computes, and what must be seen comes out of the fold", async ({ app, page }) => {
  const source = example("keras_dscnn_int8.mlir");
  await app.open(linkTo({ source, pipeline: "cse" }));
  const folds = app.editor.locator(".constant-run");
  const constant = (name: string) => app.editor.locator(".cm-line", { hasText: `${name} = ` });
  await expect(folds).toHaveText(["66 constants"]);
  await expect(constant("%66")).toBeInViewport();
  await expectAccessible(page, ".input");
  expect(await app.source()).toBe(source);

  await expect(app.stage(1)).toContainText("@main");
  await app.editor.getByText("func.func").click();
  await expect(app.editor.locator(".picked")).toContainText("@main");
  await expect(folds).toHaveText(["66 constants"]);
  await app.editor.getByText("tosa.conv2d").first().click();
  await expect(constant("%66")).toHaveClass(/picked/);
  for (const key of ["Escape", "k"]) await page.keyboard.press(key);
  await expect(constant("%65")).toHaveClass(/picked/);
  await expect(folds).toHaveText(["65 constants"]);

  await folds.click();
  await expect(constant("%1")).toBeVisible();
  await app.editor.getByText("Fold constants").click();
  await expect(folds).toHaveText(["66 constants"]);
  await app.editor.focus();
  for (const key of ["ControlOrMeta+Home", "ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(constant("%1")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+Shift+BracketLeft");
  await expect(folds).toHaveText(["66 constants"]);
  await page.keyboard.type(" ");
  await expect(constant("%0")).toBeVisible();
  await expect(folds).toHaveText(["65 constants"]);

  await page.keyboard.press("ControlOrMeta+f");
  await page.keyboard.type("%20 =\n");
  await expect(constant("%20").locator(".cm-searchMatch-selected").first()).toBeVisible();
  await expect(folds).toHaveText(["19 constants", "45 constants"]);

  await app.paste(source.replace("dense<31> : tensor<1xi8>", "dense<31> : tensor<1xi9x>").replace("%40 = ", "%39 = "));
  await expect(app.underlinedLine).toContainText(["%2 = ", "%39 = "]);
  await expect(folds.first()).toHaveText("2 constants");
});

test("a double click on Continue from here goes on by one stage", async ({ app }) => {
  await app.open(linkTo({ source: moduleNamed("f"), pipeline: "tosa-to-linalg,cse,canonicalize" }));
  await app.stage(1).getByRole("button", { name: "Continue from here" }).dblclick({ delay: 200 });
  await expect(app.stages).toHaveCount(2);
  await app.stage(2).getByRole("group", { name: "IR" }).getByText("math.exp").click();
  await expect(app.page.getByRole("region", { name: "Inspector" })).toContainText("math.exp");
  await expect(app.pipeline).toHaveValue("builtin.module(cse,canonicalize)");
});
