import type { Locator } from "@playwright/test";
import { example, expect, expectAccessible, linkTo, test } from "./playground";

const T = "tensor<4xf32>";
const chain = Array.from({ length: 12 }, (_, n) => `  %v${n + 1} = tosa.abs %v${n} : (${T}) -> ${T}`);

/** `cse` removes the second `exp`, which renumbers every value after it. */
const source = `func.func @main(%x: ${T}) -> ${T} {
  %a = tosa.exp %x : (${T}) -> ${T}
  %b = tosa.exp %x : (${T}) -> ${T}
  %v0 = tosa.add %a, %b : (${T}, ${T}) -> ${T}
${chain.join("\n")}
  return %v12 : ${T}
}`;
const pipeline = "tosa-to-scf,cse,tosa-to-linalg";

const lines = (within: Locator, change: string) => within.locator(`.line[data-change="${change}"]`);
const top = async (line: Locator) => (await line.boundingBox())?.y;

test("Changes shows what a pass did to which op, and an idle pass collapses", async ({ app, page }) => {
  await app.open(linkTo({ source, pipeline }));
  await expect(app.stage(2)).toContainText("@main");
  await expect(app.stage(1)).not.toContainText("@main");

  await page.getByRole("checkbox", { name: "Changes" }).check();
  await expect(lines(app.stage(2), "removed")).toHaveText([/%1 = tosa.exp/]);
  await expect(lines(app.stage(2), "removed")).toHaveAttribute("data-sign", "−");
  await expect(lines(app.stage(2), "changed")).toHaveText([/tosa.add %0, %0/]);
  await expect(lines(app.stage(2), "added")).toHaveCount(0);
  await expectAccessible(page);

  await page.goto(await app.share());
  await page.reload();
  await app.stage(2).getByRole("button", { name: "12 unchanged lines" }).press("Enter");
  await expect(app.stage(2)).toContainText("return");
  await lines(app.stage(2), "changed").click();
  await expect(app.stage(3).locator(".related", { hasText: "arith.addf" })).toBeVisible();

  await app.stage(1).getByRole("button", { name: "no change" }).press("Enter");
  await expect(app.stage(1)).toContainText("@main");
});

test("Compare sets an op opposite what it became, and the link keeps both sides", async ({ app, page }) => {
  await app.open(linkTo({ source, pipeline }));
  await page.getByRole("button", { name: "Compare", exact: true }).click();
  const compare = page.getByRole("region", { name: "Compare" });
  await expect(lines(compare, "removed").filter({ hasText: "tosa.exp" })).toHaveCount(2);
  await page.getByLabel("Left stage").selectOption({ index: 2 });
  await expect(lines(compare, "removed").filter({ hasText: "tosa.exp" })).toHaveCount(1);

  const add = lines(compare, "removed").filter({ hasText: "tosa.add" });
  await add.click();
  await expect(add).toHaveClass(/picked/);
  expect(await top(compare.locator('.related[data-change="added"]').first())).toBe(await top(add));
  await expectAccessible(page);

  await page.goto(await app.share());
  await page.reload();
  await expect(page.getByLabel("Left stage")).toHaveValue(/^2 cse/);
  await expect(page.getByLabel("Right stage")).toHaveValue(/^3 tosa-to-linalg/);
});

test("a model's diff draws only the lines in sight", async ({ app, page }) => {
  const source = example("torch_bert_12layer_narrow_elided.mlir");
  await app.open(linkTo({ source, pipeline: "tosa-to-linalg-named,tosa-to-linalg", view: { layout: "compare" } }));
  await expect(page.getByText("2 passes ran")).toBeVisible();
  const listing = page.getByRole("group", { name: "IR" });
  await expect(listing).toContainText("#map");
  await listing.press("End");
  await expect(listing.getByText("return").first()).toBeInViewport();
  expect(await listing.locator(".line").count()).toBeLessThan(300);
});

test("Overview counts ops by dialect, and lists a pass's rules", async ({ app, page }) => {
  await app.open(linkTo({ source: example("dense_layer.mlir"), pipeline: "canonicalize,tosa-to-linalg-named" }));
  await app.button("Rules of stage 2").click();
  const rows = page.getByRole("region", { name: "Overview" }).getByRole("listitem");
  await expect(rows.first()).not.toContainText("linalg");
  await expect(rows.last()).toContainText(/changed.*\d ms.*tosa \d+ .*linalg \d+/);
  await expect(page.getByRole("list", { name: "Fired" })).toContainText(/matmul.*1 op/);

  await rows.getByRole("button", { name: "canonicalize" }).click();
  await page.goto(await app.share());
  await page.reload();
  const refusal = page.getByRole("list", { name: "Declined" }).getByRole("listitem").filter({ hasText: "tosa.clamp" });
  await expect(refusal.first()).toBeVisible();
  await expectAccessible(page);
  await refusal.first().getByRole("button").click();
  await expect(page.locator(".cm-activeLine")).toContainText("tosa.clamp");
});
