import { readFileSync } from "node:fs";
import { Playground, example, expect, linkTo, moduleNamed, test } from "./playground";

const PASSES = ["tosa-to-linalg-named", "tosa-to-linalg", "tosa-to-arith", "tosa-to-tensor"];

test("a first visit shows an example, already lowered", async ({ app }) => {
  await app.open();
  await expect(app.editor.locator(".dialect-tosa", { hasText: "tosa.matmul" })).toBeVisible();
  await expect(app.stage(1).locator(".dialect-linalg", { hasText: "linalg.batch_matmul" })).toBeVisible();
  await expect(app.stage(2)).toContainText("linalg.generic");
});

test("a real model is lowered, broken, mended and shared", async ({ app, page, browser }) => {
  const model = example("torch_mlp.mlir");
  await app.open();
  await app.paste(model);
  await expect(app.stages).toHaveCount(4);
  for (const [index, pass] of PASSES.entries()) {
    await expect(page.getByRole("region", { name: `Stage ${index + 1}: ${pass}`, exact: true })).toContainText("@main");
  }
  await app.stage(1).getByRole("button", { name: "14 constants" }).click();
  await expect(app.stage(1)).toContainText("dense<…2048 values…>");
  await expect(app.stage(4)).not.toContainText("tosa.reshape");

  await app.paste(model.replace("tosa.exp %29", "tosa.exp %nowhere"));
  const line = model.split("\n").findIndex((text) => text.includes("tosa.exp")) + 1;
  await expect(app.input.getByRole("listitem")).toContainText(`line ${line}:`);
  await expect(app.stage(1)).toContainText("did not run");
  await app.button(`line ${line}:`).click();
  await expect(app.underlinedLine).toContainText("tosa.exp %nowhere");
  await expect(page.locator(".cm-activeLine")).toContainText("tosa.exp %nowhere");

  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.stage(1)).toContainText("@main");
  await expect(app.underlinedLine).toHaveCount(0);

  await app.pipeline.fill("builtin.module(func.func(tosa-to-arith))");
  await page.getByRole("checkbox", { name: "As MLIR 22" }).check();
  const link = await app.share();
  await expect.poll(() => app.clipboard()).toBe(link);

  const context = await browser.newContext();
  const other = new Playground(await context.newPage());
  await other.open(link);
  await expect(other.pipeline).toHaveValue("builtin.module(func.func(tosa-to-arith))");
  await expect(other.page.getByRole("checkbox", { name: "As MLIR 22" })).toBeChecked();
  await expect(other.stage(1)).toContainText("arith.constant");
  expect(await other.source()).toBe(model);
  await context.close();
});

test("a failing pass has its error in its column, and points at the source", async ({ app }) => {
  await app.open();
  await app.paste(moduleNamed("unranked").replaceAll("4xf32", "*xf32"));
  await expect(app.stage(2)).toContainText("error: ");
  await expect(app.stage(1)).toContainText("@unranked");
  await expect(app.stage(3)).toContainText("Pass 2 failed");
  await expect(app.underlinedLine).toContainText("tosa.exp");
  await app.pipeline.focus();
  await app.stage(2).getByText("error: ").click();
  await expect(app.editor).toBeFocused();
  await expect(app.page.locator(".cm-activeLine")).toContainText("tosa.exp");
});

test("an underline is in its place after characters outside the BMP", async ({ app }) => {
  await app.open();
  await app.paste(`func.func @f() -> f32 attributes {mood = "🙂🙂é"} { return %nowhere : f32 }`);
  await expect(app.editor.locator(".cm-lintRange-error")).toHaveText("%nowhere");
});

test("a misspelt pass is explained at the pipeline", async ({ app, page }) => {
  await app.open();
  await app.pipeline.fill("tosa-to-linlag");
  await expect(page.getByRole("list", { name: "Diagnostics" })).toContainText("tosa-to-linalg");
  await expect(app.pipeline).toHaveAttribute("aria-invalid", "true");
});

test("the switch reaches the compiler", async ({ app, page }) => {
  await app.open();
  await app.paste(`"unheard.of"() : () -> ()`);
  await expect(app.input).toContainText("warning: ");
  await page.getByRole("checkbox", { name: "As MLIR 22" }).check();
  await expect(app.input).toContainText("error: ");
});

test("no passes and no source each have something to show", async ({ app, page }) => {
  await app.open();
  await app.choose("Presets", "No passes");
  await expect(page.getByRole("region", { name: "Input as read" })).toContainText("tosa.matmul %arg0");
  await app.editor.press("ControlOrMeta+a");
  await app.editor.press("Delete");
  await expect(page.getByText("Nothing to lower yet")).toBeVisible();
});

for (const menu of ["Examples", "Presets"]) {
  test(`all ${menu.toLowerCase()} run without an error`, async ({ app, page }) => {
    await app.open();
    await app.button(menu).click();
    const titles = await page.getByRole("list", { name: menu }).locator("strong").allTextContents();
    await page.keyboard.press("Escape");
    expect(titles.length).toBeGreaterThan(1);
    for (const title of titles) {
      await app.pipeline.fill("builtin.module(");
      await expect(page.getByText("The pipeline has an error", { exact: true })).toBeVisible();
      await app.choose(menu, title);
      await expect(page.getByText(/^\d+ pass(es)? ran$/), title).toBeVisible();
    }
  });
}

test("Copy and Download give a stage with its constants in full", async ({ app, page }) => {
  await app.open(linkTo({ source: example("torch_mlp.mlir"), pipeline: "tosa-to-arith" }));
  await app.button("Copy stage 1").click();
  await expect.poll(() => app.clipboard()).toContain(`arith.constant dense<"0x005475BA`);

  const started = page.waitForEvent("download");
  await app.button("Download stage 1").click();
  const download = await started;
  expect(download.suggestedFilename()).toBe("1-tosa-to-arith.mlir");
  expect(readFileSync(await download.path(), "utf8")).toBe(await app.clipboard());
});

test("a long stage draws only the lines near the screen", async ({ app }) => {
  const source = Array.from({ length: 2000 }, (_, index) => moduleNamed(`f${index}`)).join("\n");
  await app.open(linkTo({ source, pipeline: "tosa-to-linalg" }));
  await expect(app.stage(1)).toContainText("@f0(");
  await app.stage(1).getByRole("group", { name: "IR" }).press("End");
  await expect(app.stage(1).getByText("@f1999")).toBeInViewport();
  expect(await app.stage(1).locator(".line").count()).toBeLessThan(200);
});

test("long lines wrap without changing the text, and the reader's place is kept", async ({ app, page }) => {
  const source = Array.from({ length: 200 }, (_, index) => moduleNamed(`f${index}`)).join("\n");
  await app.open(linkTo({ source, pipeline: "tosa-to-arith,tosa-to-tensor" }));
  await app.button("Go to 1").click();
  const listing = app.stage(1).getByRole("group", { name: "IR" });
  const overflows = () => listing.evaluate((element) => element.scrollWidth > element.clientWidth);
  await page.setViewportSize({ width: 800, height: 800 });
  await expect(listing.locator(".wrap").first()).toBeAttached();
  await expect(listing.locator(".line").nth(2)).toHaveText("%0 = tosa.exp %arg0 : (tensor<4xf32>) -> tensor<4xf32>");
  expect(await overflows()).toBe(false);

  await listing.evaluate((element) => element.scrollTo(0, element.scrollHeight / 2));
  await expect(listing.getByText("@f101")).toBeInViewport();
  await page.getByRole("checkbox", { name: "Wrap lines" }).uncheck();
  await expect.poll(overflows).toBe(true);
  await expect(listing.getByText("@f101")).toBeInViewport();
});

test("a column comes back to its place after a passing error", async ({ app, page }) => {
  const source = Array.from({ length: 200 }, (_, index) => moduleNamed(`f${index}`)).join("\n");
  await app.open(linkTo({ source, pipeline: "tosa-to-arith" }));
  const listing = app.stage(1).getByRole("group", { name: "IR" });
  await expect(listing).toContainText("@f0");
  await listing.evaluate((element) => element.scrollTo(0, element.scrollHeight / 2));
  await expect(listing.getByText("@f101")).toBeInViewport();
  await app.editor.press("@");
  await expect(app.stage(1)).toContainText("The input has an error");
  await page.keyboard.press("Backspace");
  await expect(listing.getByText("@f101")).toBeInViewport();
});

test("TOSA ops that are left are listed, each with the pass that removes it", async ({ app, page }) => {
  await app.open();
  await app.pipeline.fill("tosa-to-linalg-named");
  await app.button("TOSA ops left").click();
  const table = page.getByRole("table", { name: "Ops left" });
  await expect(table.getByRole("row", { name: "tosa.clamp" })).toContainText("tosa-to-linalg");
  await expect(table.getByRole("row", { name: "tosa.const" })).toContainText("tosa-to-arith");
  await table.getByRole("button", { name: "tosa.clamp" }).click();
  await expect(page.locator(".cm-activeLine")).toContainText("tosa.clamp");

  await app.choose("Presets", "Out of TOSA");
  await expect(page.getByRole("status").getByText("passes ran")).toBeVisible();
  await expect(app.button("TOSA ops left")).toHaveCount(0);
  await expect(page.getByText(/ops above the LLVM dialect/)).toBeVisible();
});

test("pressing Fix takes the first example to the LLVM dialect", async ({ app, page }) => {
  await app.open();
  const fix = page.locator(".left-over").getByRole("button", { name: /^Fix: / });
  await expect(fix).toHaveText(/one-shot-bufferize/);
  while (await fix.count()) {
    const stages = await app.stages.count();
    await fix.click();
    await expect(page.getByRole("status").getByText(`${stages + 1} passes ran`)).toBeVisible();
  }
  await expect(page.locator(".left-over")).toHaveCount(0);
  await expect(app.stages.last()).toContainText("llvm.func");
});

test("To LLVM ends in a column of LLVM IR, which follows an op and can be downloaded", async ({ app, page }) => {
  await app.open();
  await app.choose("Presets", "To LLVM");
  await page.getByRole("button", { name: "Go to the LLVM IR" }).click();
  const column = page.getByRole("region", { name: "LLVM IR" });
  await expect(column).toBeInViewport();
  await expect(column).toContainText("declare ptr @malloc(i64)");

  await column.locator(".line", { hasText: "= insertvalue" }).first().click();
  await expect(app.stages.last().locator(".picked")).toContainText("llvm.insertvalue");
  await expect(column.locator(".related").first()).toBeVisible();

  const saved = page.waitForEvent("download");
  await column.getByRole("button", { name: "Download the LLVM IR" }).click();
  expect((await saved).suggestedFilename()).toBe("module.ll");
  expect(readFileSync(await (await saved).path(), "utf8")).toContain("@dense_layer(ptr %arg0");
});

test("MLIR's named pipeline is shown as the passes that it is made of", async ({ app, page }) => {
  await app.open();
  await app.pipeline.fill("--tosa-to-linalg-pipeline");
  await expect(app.stages).toHaveCount(10);
  await expect(page.getByRole("region", { name: "Stage 10: tosa-to-linalg" })).toHaveAttribute("data-status", "changed");
});
