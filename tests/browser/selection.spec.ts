import { expect, linkTo, test } from "./playground";

const chain = Array.from({ length: 60 }, (_, n) => `  %${n + 1} = tosa.${n === 49 ? "tanh" : "exp"} %${n} : (tensor<4xf32>) -> tensor<4xf32>`);
const state = {
  source: `func.func @f(%0: tensor<4xf32>) -> tensor<4xf32> {\n${chain.join("\n")}\n  return %60 : tensor<4xf32>\n}`,
  pipeline: "tosa-to-linalg,cse",
};

test("a clicked op lights up in every column, and a link brings it back", async ({ app, page }) => {
  await app.open(linkTo(state));
  await expect(app.stage(2)).toContainText("linalg.generic");
  await app.editor.focus();
  await page.keyboard.press("ControlOrMeta+End");
  await app.editor.getByText("tosa.tanh").click();
  const inspector = page.getByRole("region", { name: "Inspector" });
  await expect(inspector).toContainText("Replaced by linalg.generic");
  await expect(app.stage(2).locator(".related", { hasText: "math.tanh" })).toBeInViewport();
  await expect(app.stage(1).locator(".related")).toHaveCount(6);

  await app.stage(1).getByText("math.tanh").click();
  await expect(inspector).toContainText("Made from tosa.tanh in 1 tosa-to-linalg, by the rule");
  await expect(app.editor.locator(".related")).toHaveText(/tosa.tanh/);

  const link = await app.share();
  await page.goto("about:blank");
  await app.open(link);
  await expect(app.stage(1).locator(".picked")).toHaveText(/math.tanh/);
  await expect(app.stage(1).locator(".picked")).toBeInViewport();
  await app.pipeline.fill("canonicalize,tosa-to-linalg");
  await expect(app.stage(2).locator(".picked")).toHaveText(/math.tanh/);
});

test("a value tells its type, definition and uses", async ({ app, page }) => {
  await app.open(linkTo(state));
  await app.stage(1).getByText("%1", { exact: true }).first().hover();
  await expect(page.getByRole("tooltip")).toHaveText(/%1 : tensor<4xf32>Result oflinalg.generic, line 5Used bylinalg.generic, line 11/);
  await app.editor.getByText("%2", { exact: true }).first().hover();
  await expect(page.getByRole("tooltip")).toHaveText(/%2 : tensor<4xf32>Result oftosa.exp, line 3Used bytosa.exp, line 4/);
});

test("the keyboard follows an op, and ? lists the keys", async ({ app, page }) => {
  await app.open(linkTo(state));
  await expect(app.stage(2)).toContainText("linalg.generic");
  const title = page.getByRole("region", { name: "Inspector" }).getByRole("heading", { level: 2 });
  for (const [key, selected] of [
    ["j", "tosa.exp in the input"],
    ["l", "tensor.empty in stage 1"],
    ["j", "linalg.generic in stage 1"],
    ["h", "tosa.exp in the input"],
  ]) {
    await page.keyboard.press(key);
    await expect(title).toContainText(selected);
  }
  await page.keyboard.press("Escape");
  await expect(title).toBeHidden();

  await page.keyboard.press("p");
  await page.keyboard.type("?");
  await expect(app.pipeline).toHaveValue(/\?/);
  await page.keyboard.press("Escape");
  await page.keyboard.press("?");
  const list = page.getByRole("dialog", { name: "Keyboard shortcuts" });
  await expect(list).toContainText("Go on to what it became");
  await page.keyboard.press("Escape");
  await expect(list).toBeHidden();
});

test("with a failed stage selected, the keyboard starts from the last stage that has IR", async ({ app, page }) => {
  await app.open();
  await app.choose("Crashes", "Unranked reduction");
  await page.getByRole("button", { name: /^Go to .*: failed$/ }).click();
  await page.keyboard.press("j");
  await expect(page.getByRole("region", { name: "Inspector" }).getByRole("heading", { level: 2 })).toContainText("in the input");
});
