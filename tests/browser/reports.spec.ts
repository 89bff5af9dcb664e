import { expect, test } from "./playground";

const MODULE = `func.func @rows(%x: tensor<2x5xf32>) -> tensor<*xf32> {
  %0 = "tosa.reduce_prod"(%x) {axis = 1 : i64} : (tensor<2x5xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
`;

const REPORT = `[mlir] tosa-to-linalg crashes

Steps to reproduce:
\`\`\`shell
$ build/bin/mlir-opt test.mlir \\
    --pass-pipeline="builtin.module(func.func(tosa-to-linalg))"
\`\`\`
Test case:
\`\`\`mlir
${MODULE}\`\`\`
Stack dump:
 #0 0x000055a62f38b228 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int)
`;

test("a whole report is pasted, and the offered fix makes its pipeline succeed", async ({ app, page }) => {
  await app.open();
  await app.paste(REPORT);
  await expect(app.pipeline).toHaveValue("builtin.module(func.func(tosa-to-linalg))");
  expect(await app.source()).toBe(MODULE);
  await expect(app.stage(1)).toContainText("its result is unranked");
  await app.button("Fix: Insert tosa-infer-shapes").click();
  await expect(page.getByText("2 passes ran")).toBeVisible();
  await expect(app.stage(2)).toContainText("linalg.reduce");
});

test("every call of a piped RUN line runs, whatever its dashes", async ({ app, page }) => {
  await app.open();
  await app.paste(`// RUN: mlir-opt %s -pass-pipeline="builtin.module(func.func(tosa-infer-shapes), \\
// RUN:   func.func(tosa-to-linalg))" \\
// RUN: | mlir-opt –cse | mlir-opt -pass-pipeline="builtin.module(canonicalize)" | FileCheck %s
${MODULE}`);
  await expect(page.getByText("4 passes ran")).toBeVisible();
  await expect(app.stage(2)).toContainText("linalg.reduce");
});

test("a log that quotes an op before its module gives the module, and names what it left out", async ({ app, page }) => {
  await app.open();
  const log = `mlir-opt --cse \x1b[31mfails\x1b[0m on\n%0 = tosa.abs %x : (tensor<f32>) -> tensor<f32>\nin\n${MODULE}`;
  await app.paste(log.replace(/^/gm, "[09:30:00] "));
  await expect(page.getByText("Left out the IR on line 2.")).toBeVisible();
  await expect(app.pipeline).toHaveValue("--cse");
  expect(await app.source()).toBe(MODULE);
});

test("a module whose first op is mistyped is pasted whole", async ({ app }) => {
  await app.open();
  const mistyped = MODULE.replace("func.func", "func.fun");
  await app.paste(mistyped);
  await expect(app.editor).toContainText("func.fun @rows");
  expect(await app.source()).toBe(mistyped);
});

test("undo takes back a pasted report, pipeline and all", async ({ app, page }) => {
  await app.open();
  await app.pipeline.fill("tosa-to-arith");
  await app.lower("mine");
  await app.paste(REPORT);
  await expect(app.editor).toContainText("@rows");
  await page.keyboard.press("ControlOrMeta+z");
  await app.expectModule("mine");
  await expect(app.pipeline).toHaveValue("tosa-to-arith");
  await page.keyboard.press("ControlOrMeta+Shift+Z");
  await expect(app.pipeline).toHaveValue("builtin.module(func.func(tosa-to-linalg))");
});

test("older TOSA gets an Upgrade stage, whose result one click puts in the editor", async ({ app, page }) => {
  await app.open();
  await app.paste(MODULE);
  const upgrade = page.getByRole("region", { name: "Upgrade", exact: true });
  await expect(upgrade.getByRole("list", { name: "Diagnostics" })).toContainText("LLVM");
  await app.button("Put in the editor").click();
  await expect(app.editor).toContainText("tosa.reduce_product");
  await expect(upgrade).toHaveCount(0);
});

test("the parts of a test file succeed and fail apart", async ({ app }) => {
  await app.open();
  await app.paste(`// RUN: mlir-opt %s -split-input-file -tosa-to-linalg\n${MODULE}\n// -----\nfunc.func @fine() {\n  return\n}\n`);
  await expect(app.stage(1)).toContainText("@fine");
  await expect(app.stage(1)).toContainText("its result is unranked");
  await expect(app.stage(1)).toHaveAttribute("data-status", "failed in part");
});

for (const [title, answer, issue] of [
  ["Unranked reduction", "Fix: Insert tosa-infer-shapes", 131085],
  ["Function pass on a module", "run on each func.func", 61845],
  ["Division by zero", /warning: .*zero/, 118268],
  ["Quantized convolution", "Fix: Write the result's type as tensor<1x8x10x4xi32>", 116353],
  ["Slice without sizes", /error: .*rank/, undefined],
] as const) {
  test(`the gallery explains and answers “${title}”`, async ({ app, page }) => {
    await app.open();
    await app.choose("Crashes", title);
    const story = page.getByRole("complementary", { name: title });
    await expect(story).toContainText("What is right");
    await expect(story.getByRole("link")).toHaveText(issue ? [`LLVM issue ${issue}`] : []);
    await expect(page.getByRole("list", { name: "Diagnostics" }).getByText(answer).first()).toBeVisible();
  });
}
