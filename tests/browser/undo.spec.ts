// Whatever replaces the text or the pipeline can be taken back, and a paste replaces only what is selected.

import { type Playground, expect, expectAccessible, linkTo, moduleNamed, test } from "./playground";

const UNRANKED = `func.func @mine(%x: tensor<4x8xf32>) -> tensor<*xf32> {
  %twice = tosa.add %x, %x : (tensor<4x8xf32>, tensor<4x8xf32>) -> tensor<4x8xf32>
  %sum = tosa.reduce_sum %twice {axis = 0 : i32} : (tensor<4x8xf32>) -> tensor<*xf32>
  return %sum : tensor<*xf32>
}`;
const OLDER = UNRANKED.replace("tosa.reduce_sum", "tosa.reduce_prod");
const PIPELINE = "cse,tosa-to-linalg";
const REPORT = `It crashes on my machine:\n\`\`\`\n$ mlir-opt a.mlir --canonicalize\n\`\`\`\n\`\`\`mlir\n${moduleNamed("reported")}\n\`\`\`\n`;

const press = (name: string) => (app: Playground) => app.button(name).first().click();

const REPLACEMENTS = [
  { name: "Reduce", replace: press("Reduce"), row: "Before Reduce" },
  { name: "Continue from here", replace: press("Continue from here: make stage 1"), row: "Before Continue from here" },
  { name: "Format", replace: press("Format"), row: "Before Format" },
  { name: "a fix", replace: press("Fix: Write the result's type"), row: "Before a fix" },
  { name: "the upgrade", replace: press("Put in the editor"), row: "Before the upgrade", source: OLDER },
  { name: "a pasted report", replace: (app: Playground) => app.paste(REPORT), row: "Before a paste" },
  { name: "a pasted module", replace: (app: Playground) => app.paste(moduleNamed("other")), row: "Before a paste" },
];

for (const { name, replace, row, source = UNRANKED } of REPLACEMENTS) {
  test(`${name} has an Undo button, and the original outlasts a reload`, async ({ app, page }) => {
    const expectOriginal = async () => {
      await expect.poll(() => app.source()).toBe(source);
      await expect(app.pipeline).toHaveValue(PIPELINE);
      await expect(page.getByText("Pass 2 failed", { exact: true })).toBeVisible();
    };
    await app.open(linkTo({ source, pipeline: PIPELINE }));
    await expectOriginal();
    await replace(app);
    await expect(app.button("Undo")).toBeVisible();
    const replaced = await app.source();
    expect(replaced).not.toBe(source);
    await app.button("Undo").click();
    await expectOriginal();

    await replace(app);
    await expect(app.button("Undo")).toBeVisible();
    await page.reload();
    expect(await app.source()).toBe(replaced);
    await app.openRecent(row);
    await expectOriginal();
  });
}

test("Make this my draft has an Undo button", async ({ app, page }) => {
  await app.open();
  await app.lower("mine");
  await app.open(linkTo({ source: moduleNamed("theirs"), pipeline: "tosa-to-linalg" }));
  await app.button("Make this my draft").click();
  await app.button("Undo").click();
  await page.reload();
  await app.expectModule("theirs");
  await app.button("Back to my draft").click();
  await app.expectModule("mine");
});

test("on a phone, a preset and a fix of the pipeline are undone by a button, and Recent fits", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await app.open(linkTo({ source: UNRANKED, pipeline: PIPELINE }));
  for (const change of [() => app.choose("Presets", "To loops"), () => app.button("Fix: Insert tosa-infer-shapes").click()]) {
    await change();
    await expect(app.pipeline).not.toHaveValue(PIPELINE);
    await expect(app.button("Undo")).toBeInViewport({ ratio: 1 });
    await app.button("Undo").click();
    await expect(app.pipeline).toHaveValue(PIPELINE);
  }
  await app.button("Recent").click();
  await expect(page.getByRole("dialog", { name: "Recent" })).toBeInViewport({ ratio: 1 });
  await expectAccessible(page, ".recent");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("the keys undo a preset, with the passes that were off, and a later edit withdraws the button", async ({ app, page }) => {
  const switched_off = [{ pass: "builtin.module(canonicalize)", position: 1, after: "cse" }];
  await app.open(linkTo({ source: moduleNamed("f"), pipeline: "builtin.module(cse)", switched_off }));
  await app.editor.pressSequentially("// typed\n");
  await app.choose("Presets", "To loops");
  await expect(app.button("Undo")).toBeVisible();
  await expectAccessible(page, ".toast");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.pipeline).toHaveValue("builtin.module(cse)");
  await expect(app.editor).toContainText("// typed");

  await app.button("Builder").click();
  await page.getByRole("checkbox", { name: "canonicalize" }).click();
  await expect(app.pipeline).toHaveValue("builtin.module(cse,canonicalize)");
  await app.button("Undo").click();
  await expect(app.pipeline).toHaveValue("builtin.module(cse)");

  await app.choose("Presets", "To loops");
  await expect(app.button("Undo")).toBeVisible();
  await app.editor.pressSequentially(" ");
  await expect(app.button("Undo")).toBeHidden();
});

test("a paste at the cursor is an edit, whatever it looks like", async ({ app, page }) => {
  await app.open();
  await app.pipeline.fill("cse");
  const [first, ...rest] = moduleNamed("mine").split("\n");
  for (const fragment of [
    "  %1 = tosa.abs %x : (tensor<4xf32>) -> tensor<4xf32>\n",
    "  scf.for %i = %a to %b step %c {\n    %2 = arith.addi %i, %i : index\n  }\n",
    "^bb0(%a: f32):\n  %3 = arith.negf %a : f32\n  linalg.yield %3 : f32\n",
    REPORT,
  ]) {
    await app.paste(moduleNamed("mine"));
    await page.keyboard.press("ControlOrMeta+Home");
    await page.keyboard.press("ArrowDown");
    await page.evaluate((text) => navigator.clipboard.writeText(text), fragment);
    await page.keyboard.press("ControlOrMeta+v");
    expect(await app.source()).toBe(`${first}\n${fragment}${rest.join("\n")}`);
    await expect(app.pipeline).toHaveValue("cse");
  }
});

test("a report pasted into an empty editor is read, and all of it is under Recent", async ({ app, page }) => {
  await app.open();
  await app.paste("\n");
  await page.evaluate((text) => navigator.clipboard.writeText(text), REPORT);
  await page.keyboard.press("ControlOrMeta+v");
  await expect(app.pipeline).toHaveValue(/canonicalize/);
  await page.reload();
  await app.openRecent("All that you pasted");
  await expect.poll(() => app.source()).toBe(REPORT);
});
