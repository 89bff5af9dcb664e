// Check: its inputs, its verdicts, and the tensor behind a line.

import type { Page } from "@playwright/test";
import { expect, linkTo, test } from "./playground";

const panel = (page: Page) => page.getByRole("region", { name: "Check", exact: true });
const values = (page: Page) => page.getByRole("region", { name: "Values" });
const check = (page: Page) => page.getByRole("button", { name: "Check", exact: true }).click();
const numbers = (page: Page) => values(page).locator("td:not(:empty)");

const unary = (op: string, type: string) => `func.func @f(%x: ${type}) -> ${type} {
  %0 = tosa.${op} %x : (${type}) -> ${type}
  return %0 : ${type}
}`;

for (const [title, pass, difference] of [
  ["Maximum of a masked row", "tosa-to-linalg", "'tosa.reduce_max': its value at [1, 0] was -inf, and is now -3.4"],
  ["Double negation", "canonicalize", "'tosa.negate': its value at [1] was -127, and is now -128"],
] as const) {
  test(`Check catches “${title}”, and only as MLIR 22`, async ({ app, page }) => {
    await app.open();
    await app.choose("Crashes", title);
    await expect(panel(page)).toContainText(`Pass 1, ${pass}, changes the result`);
    await expect(app.stage(1)).toContainText(difference);

    await page.getByLabel("As MLIR 22").uncheck();
    await expect(panel(page)).toContainText("Not checked");
    await check(page);
    await expect(app.stage(1)).toContainText("same result");
    await expect(panel(page)).toContainText("not a proof");
  });
}

test("a line shows its tensor, and the inputs travel in the link", async ({ app, page }) => {
  await app.open(linkTo({ source: unary("abs", "tensor<2x1x2xf32>"), pipeline: "tosa-to-linalg" }));
  await check(page);
  await panel(page).getByRole("textbox", { name: "Argument 0" }).fill("1, -2, -3, -inf");
  const link = await app.share();
  await page.goto("about:blank");
  await app.open(link);
  await check(page);
  await expect(panel(page)).toContainText("Every stage gives the same result");

  await app.stage(1).getByRole("group", { name: "IR" }).getByText("math.absf").click();
  await expect(values(page).getByRole("heading")).toContainText("linalg.generic");
  await expect(numbers(page)).toHaveText(["1.0", "2.0"]);
  await values(page).getByLabel("Axis 0").fill("1");
  await expect(numbers(page)).toHaveText(["3.0", "inf"]);
  await expect(values(page).getByRole("img", { name: "Heat map" }).locator(".not-finite")).toHaveCount(1);
});

test("a seed gives the values that it gives natively", async ({ app, page }) => {
  await app.open(linkTo({ source: unary("identity", "tensor<4xi8>"), pipeline: "cse", inputs: { seed: 7 } }));
  await check(page);
  await app.button("Show values").click();
  await expect(numbers(page)).toHaveText(["126", "-16", "-46", "-75"]);
});

test("a .npy file gives an argument, and bad values are explained", async ({ app, page }) => {
  await app.open(linkTo({ source: unary("identity", "tensor<?xi8>"), pipeline: "cse" }));
  await check(page);
  await panel(page).getByRole("textbox", { name: "Argument 0" }).fill("1, 999");
  await app.button("Run on these inputs").click();
  await expect(panel(page)).toContainText("999 does not fit in i8");

  const header = "{'descr': '|i1', 'fortran_order': False, 'shape': (3,), }\n";
  const buffer = Buffer.from(`\x93NUMPY\x01\0${String.fromCharCode(header.length)}\0${header}\x04\x05\xff`, "latin1");
  await page.getByLabel("File for argument 0").setInputFiles({ name: "x.npy", mimeType: "text/plain", buffer });
  await expect(panel(page)).toContainText("links and drafts do not hold it");
  await app.button("Run on these inputs").click();
  await app.button("Show values").click();
  await expect(numbers(page)).toHaveText(["4", "5", "-1"]);
});

test("a check that would not end shows progress, and can be cancelled", async ({ app, page }) => {
  const source = "func.func @main() {\n  cf.br ^again\n^again:\n  cf.br ^again\n}";
  await app.open(linkTo({ source, pipeline: "cse" }));
  await check(page);
  await expect(panel(page)).toContainText(/[1-9]\d* million steps/);
  await app.button("Cancel").click();
  await expect(panel(page)).toContainText("Not checked");
  await app.lower("afterwards");
  await check(page);
  await expect(app.stage(1)).toContainText("same result");
});

test("a result can be saved, and held against a file", async ({ app, page }) => {
  await app.open(linkTo({ source: unary("abs", "tensor<4xf32>"), pipeline: "tosa-to-linalg" }));
  await check(page);
  await expect(panel(page)).toContainText("Compared 2 values of @f");
  const download = page.waitForEvent("download");
  await page.getByLabel("Save .npy of result 0").click();
  const file = await (await download).path();
  await page.getByLabel("Expect .npy for result 0").setInputFiles(file);
  await expect(page.getByText("Result 0 agrees with")).toBeVisible();

  await panel(page).getByRole("textbox", { name: "Argument 0" }).fill("7");
  await app.button("Run on these inputs").click();
  await page.getByLabel("Expect .npy for result 0").setInputFiles(file);
  await expect(page.getByText("but is 7.0")).toBeVisible();
});
