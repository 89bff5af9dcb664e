// Safari lets a page write to the clipboard only while it handles a click or a key. These tests hold Chromium to that rule.

import { deflateSync } from "node:zlib";
import { expect, linkTo, moduleNamed, site, test } from "./playground";

function refuseLateWrites() {
  if (!isSecureContext) return;
  let isInClick = false;
  addEventListener("click", () => (isInClick = true), { capture: true });
  addEventListener("click", () => (isInClick = false));
  for (const name of ["write", "writeText"] as const) {
    const write = Clipboard.prototype[name];
    Clipboard.prototype[name] = function (this: Clipboard, data: unknown) {
      return isInClick ? Reflect.apply(write, this, [data]) : Promise.reject(new DOMException("Too late", "NotAllowedError"));
    };
  }
}

test.beforeEach(({ page }) => page.addInitScript(refuseLateWrites));

test("every copy starts within its click", async ({ app, page }) => {
  const weights = Array.from({ length: 1500 }, (_, index) => (index * index) % 9973).join(", ");
  const source = `func.func @sent() -> tensor<1500xi32> {
  %w = "tosa.const"() <{values = dense<[${weights}]> : tensor<1500xi32>}> : () -> tensor<1500xi32>
  return %w : tensor<1500xi32>
}`;
  const expectCopied = (text: string | RegExp) => expect.poll(() => app.clipboard()).toMatch(text);
  await app.open(linkTo({ source, pipeline: "tosa-to-arith" }));
  await app.button("Copy stage 1").click();
  await expectCopied("arith.constant");
  for (const [format, text] of [
    ["a GitHub issue", "[Open in Stepdown]"],
    ["an mlir-opt command", "<<'MLIR'"],
    ["a lit test", "// RUN: "],
    ["an embed", "<iframe"],
  ] as const) {
    await app.choose("Export", `Copy as ${format}`);
    await expectCopied(text);
  }
  await app.share();
  await expectCopied(/^http.*#v1\..{2000,}$/);
  await app.button("Drop the weights").click();
  await app.button("Copy the shorter link").click();
  await expectCopied(/^http.*#v1\..{50,700}$/);

  await page.goto("about:blank");
  await app.open(linkTo({ source: "func.func @f() {\n  return\n}", pipeline: "convert-to-llvm" }));
  await app.button("Copy the LLVM IR").click();
  await expectCopied("define void @f()");

  const lesson = "---\ntitle: Mine\nscenes:\n  main:\n    pipeline: cse\n    example: softmax.mlir\n---\n\nSome words.\n";
  await app.open(`${site()}#lesson/v1.${deflateSync(lesson).toString("base64url")}`);
  await app.button("Copy its link").click();
  await expectCopied("#lesson/v1.");
});

test("an export that cannot be made leaves the clipboard as it was", async ({ app, page }) => {
  await app.open(linkTo({ source: moduleNamed("sent"), pipeline: "cse,convert-to-emitc" }));
  await expect(app.stage(2)).toContainText("convert-to-emitc");
  const link = await app.share();
  await expect.poll(() => app.clipboard()).toBe(link);
  await app.choose("Export", "Copy as a lit test");
  await expect(page.getByText("The test was not made")).toBeVisible();
  expect(await app.clipboard()).toBe(link);
});

test("without a clipboard, a link is in the address bar and an export is downloaded", async ({ app, page }) => {
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "clipboard"));
  await app.open(linkTo({ source: moduleNamed("sent"), pipeline: "tosa-to-linalg" }));
  await app.expectModule("sent");
  await app.share();
  await expect(page.getByText("The link is in the address bar.")).toBeVisible();
  const [download] = await Promise.all([page.waitForEvent("download"), app.choose("Export", "Copy as an mlir-opt command")]);
  expect(download.suggestedFilename()).toBe("command.sh");
});
