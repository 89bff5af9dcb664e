// Compare with a file: a second module beside the input, in Check, in a link and after a reload.

import type { Page } from "@playwright/test";
import { expect, linkTo, test } from "./playground";

const unary = (op: string, name: string) => `func.func @${name}(%x: tensor<8xf32>) -> tensor<8xf32> {
  %0 = tosa.${op} %x : (tensor<8xf32>) -> tensor<8xf32>
  return %0 : tensor<8xf32>
}`;

const compare = (page: Page) => page.getByRole("region", { name: "Compare", exact: true });
const check = (page: Page) => page.getByRole("button", { name: "Check", exact: true }).click();

async function compareWith(page: Page, name: string, text: string) {
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Compare with a file" }).click();
  await (await chooser).setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
}

test("a second file is set beside the input, checked, kept and removed", async ({ app, page }) => {
  await app.open(linkTo({ source: unary("exp", "first"), pipeline: "" }));
  await compareWith(page, "other.mlir", unary("tanh", "second"));
  await expect(compare(page)).toContainText("tosa.exp");
  await expect(compare(page)).toContainText("tosa.tanh");
  await check(page);
  await expect(compare(page)).toContainText("other.mlir changes the result of 'tosa.exp'");

  await page.reload();
  await expect(compare(page)).toContainText("tosa.tanh");
  const link = await app.share();
  await page.goto("about:blank");
  await app.open(link);
  await expect(compare(page)).toContainText("tosa.tanh");

  await app.button("Remove other.mlir").click();
  await expect(compare(page)).toBeHidden();
  await page.reload();
  await expect(app.editor).toContainText("@first");
  await expect(app.input).not.toContainText("other.mlir");
});

test("a link's second file follows the passes", async ({ app, page }) => {
  const against = { name: "other.mlir", source: unary("exp", "second") };
  await app.open(linkTo({ source: unary("exp", "first"), pipeline: "tosa-to-linalg", against }));
  await expect(app.stage(2)).toContainText("@second");
  await check(page);
  await expect(app.stage(2)).toContainText("same result");
});

test("an error of the second file has that file's line, and marks nothing in the editor", async ({ app, page }) => {
  await app.open(linkTo({ source: unary("exp", "first"), pipeline: "" }));
  await compareWith(page, "broken.mlir", unary("exp", "second").replace("return %0", "return %9"));
  await expect(compare(page)).toContainText(/line 3:\d+ of the second file/);
  await expect(app.underlinedLine).toHaveCount(0);
});
