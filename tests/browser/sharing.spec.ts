import { randomBytes } from "node:crypto";
import { LONGEST_ADDRESS, TOO_LONG, heavyModule } from "./long-links";
import { expect, expectAccessible, linkTo, moduleNamed, site, test } from "./playground";

const weighted = `func.func @weighted(%x: tensor<*xf32>) -> (tensor<4000xi8>, tensor<*xf32>) {
  %w = "tosa.const"() <{values = dense<"0x${randomBytes(4000).toString("hex")}"> : tensor<4000xi8>}> : () -> tensor<4000xi8>
  %0 = tosa.exp %x : (tensor<*xf32>) -> tensor<*xf32>
  return %w, %0 : tensor<4000xi8>, tensor<*xf32>
}`;

test("a run is copied as an issue, a command and a test", async ({ app, page }) => {
  await app.open(linkTo({ source: moduleNamed("sent"), pipeline: "tosa-to-linalg" }));
  await app.expectModule("sent");
  const flag = "--pass-pipeline='builtin.module(func.func(tosa-to-linalg))'";
  for (const [format, text] of [
    ["a GitHub issue", `[Open in Stepdown](<${site()}#v1.`],
    ["an mlir-opt command", `mlir-opt ${flag} <<'MLIR'\n${moduleNamed("sent")}\nMLIR\n`],
    ["a lit test", `// RUN: mlir-opt %s ${flag} | FileCheck %s`],
  ]) {
    await app.choose("Export", `Copy as ${format}`);
    await expect.poll(() => app.clipboard()).toContain(text);
  }
  await app.pipeline.fill("func.func(");
  await expect(app.pipeline).toHaveAttribute("aria-invalid", "true");
  await app.choose("Export", "Copy as a lit test");
  await expect(page.getByText("The test was not made: the pipeline cannot be read")).toBeVisible();
});

test("a command says where mlir-opt will differ, and leaves a pass that we lack to it", async ({ app }) => {
  const source = `func.func @largest(%x: tensor<4xf32>) -> tensor<1xf32> {
  %0 = tosa.reduce_max %x {axis = 0 : i32} : (tensor<4xf32>) -> tensor<1xf32>
  return %0 : tensor<1xf32>
}`;
  await app.open(linkTo({ source, pipeline: "--tosa-to-linalg --convert-to-emitc" }));
  await expect(app.stage(2)).toContainText("convert-to-emitc");
  await app.choose("Export", "Copy as an mlir-opt command");
  await expect
    .poll(() => app.clipboard())
    .toContain("(tosa-to-linalg))' <<'MLIRX' | mlir-opt --convert-to-emitc\n// mlir-opt 22 will differ");
});

test("each crash of the gallery fits in a link of 700 characters", async ({ app, page }) => {
  await app.open();
  for (const title of [
    "Unranked reduction",
    "Function pass on a module",
    "Division by zero",
    "Quantized convolution",
    "Slice without sizes",
  ]) {
    await app.choose("Crashes", title);
    await expect(page.getByRole("complementary", { name: title })).toBeVisible();
    await page.locator(".chip").first().click();
    expect((await app.share()).length - site().length + 40).toBeLessThanOrEqual(700);
  }
});

test("a long link is offered shorter, with the same outcome and the text untouched", async ({ app, page }) => {
  await app.open(linkTo({ source: weighted, pipeline: "tosa-to-arith,tosa-to-linalg" }));
  await expect(app.stage(2)).toContainText("error: ");
  await app.share();
  const offer = page.getByRole("group", { name: "A shorter link" });
  const links = [];
  for (const [way, promise] of [
    ["Drop the weights", "Every pass has the same outcome"],
    ["Keep only what fails", "with the same error"],
  ] as const) {
    await app.button(way).click();
    await expect(offer).toContainText(promise);
    await page.evaluate(() => navigator.clipboard.writeText(""));
    await app.button("Copy the shorter link").click();
    await expect.poll(() => app.clipboard()).toMatch(/#v1\..{50,700}$/);
    links.push(await app.clipboard());
  }
  await expectAccessible(page, ".header", ".shorter");
  expect(await app.source()).toBe(weighted);
  for (const link of links) {
    await page.goto("about:blank");
    await app.open(link);
    await expect(app.stages.last()).toContainText("'tosa.exp' cannot be lowered");
  }
});

test("a link that is too long for Firefox still opens, but Share offers only a shorter one", async ({ app, page }) => {
  const link = linkTo({ source: heavyModule(), pipeline: "tosa-to-arith" });
  expect(link.length).toBeGreaterThan(LONGEST_ADDRESS);
  await app.open(link);
  await app.expectModule("heavy");
  await app.choose("Export", "Copy as an embed");
  await expect(page.getByRole("alert")).toContainText(TOO_LONG);
  await app.button("Dismiss").click();
  await app.button("Share").click();
  await expect(page.getByRole("alert")).toContainText(TOO_LONG);
  await app.button("Drop the weights").click();
  await app.button("Copy the shorter link").click();
  await expect.poll(() => app.clipboard()).toMatch(/#v1\..{50,700}$/);
});

test("an embed leaves the draft alone, and opens in the full page", async ({ app, page, context }) => {
  await app.open();
  await app.lower("embedded");
  await app.choose("Export", "Copy as an embed");
  await expect.poll(() => app.clipboard()).toContain(`<iframe src="${site()}?embed#v1.`);
  const iframe = await app.clipboard();
  await app.lower("mine");
  await page.addInitScript(() => {
    if (!location.search.includes("embed")) return;
    const fail = () => reportError(new Error("An embed has touched storage"));
    Object.assign(IDBFactory.prototype, { open: fail });
    Object.assign(Storage.prototype, { setItem: fail, removeItem: fail });
  });

  await page.route(`${site()}blog`, (route) => route.fulfill({ contentType: "text/html", body: iframe }));
  await page.goto(`${site()}blog`);
  const frame = page.frameLocator("iframe");
  await expect(frame.getByRole("region", { name: "Stage 2: " })).toContainText("@embedded");
  await expect(frame.getByRole("button", { name: /Share|draft|Recent/ })).toHaveCount(0);
  await frame.getByRole("textbox", { name: "Pass pipeline" }).fill("cse");
  await expect(frame.getByRole("region", { name: "Stage 1: cse" })).toBeVisible();
  const opening = context.waitForEvent("page");
  await frame.getByRole("link", { name: "Open in Stepdown" }).click();
  const full = await opening;
  await expect(full.getByRole("region", { name: "Stage 1: cse" })).toContainText("@embedded");
  await full.getByRole("button", { name: "Back to my draft" }).click();
  await expect(full.getByRole("textbox", { name: "Input module" })).toContainText("@mine(");
});
