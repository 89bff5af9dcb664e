import { expect, expectAccessible, linkTo, moduleNamed, test } from "./playground";

const source = moduleNamed("onward");

test("a pass that we lack is handed to mlir-opt, or skipped with one click", async ({ app, page }) => {
  await app.open(linkTo({ source, pipeline: "cse,convert-to-emitc,tosa-to-linalg" }));
  await expect(app.stage(2)).toContainText("one of MLIR 22's passes");
  await expect(app.stage(2)).toContainText("given the IR of stage 1, this does the rest: mlir-opt --convert-to-emitc");
  await app.button("Fix: Skip the passes that Stepdown lacks").click();
  await expect(app.pipeline).toHaveValue(/^--skip-missing-passes /);
  await expect(app.button("Go to 2, convert-to-emitc: skipped")).toContainText("skipped");
  await expect(app.stage(2).locator(".badge")).toHaveText("skipped");
  await expect(app.stage(3)).toContainText("linalg.generic");
  await expect(page.getByText("2 passes ran, 1 skipped")).toBeVisible();
  await expectAccessible(page, ".strip");
});

test("a link and an export keep that a pass was skipped", async ({ app }) => {
  await app.open(linkTo({ source, pipeline: "--skip-missing-passes --my-fusion --tosa-to-linalg" }));
  await expect(app.stage(1)).toContainText("skipped 'my-fusion', which is not one of MLIR's");
  await expect(app.stage(2)).toContainText("linalg.generic");
  await app.choose("Export", "Copy as an mlir-opt command");
  await expect.poll(() => app.clipboard()).toContain("leaves them out:\n//   my-fusion\n");
});

test("a removed pass is upgraded, with a remark", async ({ app, page }) => {
  await app.open(linkTo({ source, pipeline: "--tosa-to-linalg --tosa-to-tensor --linalg-bufferize --func-bufferize" }));
  await expect(page.getByText("upgraded linalg-bufferize, func-bufferize, which MLIR has removed")).toBeVisible();
  await expect(app.stage(3)).toContainText("memref<4xf32>");
});
