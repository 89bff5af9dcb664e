// The costs in Overview.

import { TO_LOOPS } from "./pipelines";
import { example, expect, expectAccessible, linkTo, test } from "./playground";

test("Overview plots ResNet-18's costs, and leads from a layer's to its op", async ({ app, page }) => {
  await app.open(linkTo({ source: example("torch_resnet18_elided.mlir"), pipeline: TO_LOOPS, view: { layout: "overview" } }));
  const cost = page.getByRole("region", { name: "Cost" });
  const stage = cost.getByRole("combobox", { name: "Stage to count" });
  const plot = (name: RegExp) => cost.getByRole("img", { name });
  await expect(stage).toHaveValue("13 convert-linalg-to-loops");
  await expect(plot(/^Multiply-adds/).getByTitle(": 1,814,073,344")).toHaveCount(14);
  await expect(plot(/^Allocations/).getByTitle(": unknown")).toHaveCount(12);

  const first = cost.getByRole("table", { name: "Cost by layer" }).getByRole("row").nth(1);
  await expect(first).toContainText(/tosa\.conv2d.*118,013,952.*7%/);
  await expectAccessible(page);
  await first.getByRole("button").click();
  await expect(page.getByRole("region", { name: "Inspector" })).toContainText("tosa.conv2d");

  await cost.getByRole("button", { name: /^Allocations/ }).click();
  await expect(cost.getByRole("columnheader", { name: "Allocations" })).toBeVisible();
  await plot(/^Allocations/).getByTitle("Input: ").click();
  await expect(stage).toHaveValue("Input");
  await expect(cost.getByRole("button", { name: "Allocations unknown" })).toBeVisible();
  await expect(cost.getByRole("group", { name: "Layers" })).toContainText("Tensors have no memory of their own");
});
