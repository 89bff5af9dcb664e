import { example, expect, linkTo, test } from "./playground";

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
    ["l", "linalg.generic in stage 1"],
    ["k", "tensor.empty in stage 1"],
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

test("a convolution of ResNet-18 leads to its own loops and back, by card and by keys", async ({ app, page }) => {
  const source = example("torch_resnet18_elided.mlir");
  expect(source.split("\n")[153]).toContain("tosa.conv2d");
  await app.open(linkTo({ source, pipeline: "cse", view: { op: { name: "tosa.conv2d", line: 154 } } }));
  await app.choose("Presets", "To loops");
  const inspector = page.getByRole("region", { name: "Inspector" });
  const title = inspector.getByRole("heading", { level: 2 });
  const cards = inspector.getByRole("list", { name: "Through the passes" }).getByRole("listitem");
  const history = inspector.getByRole("list", { name: "History" });

  await cards.last().getByRole("button", { name: "scf.for" }).click();
  await expect(title).toContainText("scf.for in stage 13");
  await expect(history).toContainText("Goes back to tosa.conv2d on line 154 of the input.");
  await expect(history).not.toContainText("Also stands for");
  for (let stage = 12; stage >= 0; stage--) {
    await page.keyboard.press("h");
    await expect(title).toContainText(stage ? `${stage < 5 ? "tosa.conv2d" : "linalg.conv_2d_nhwc_fhwc"} in stage ${stage},` : "input");
  }
  await expect(history).toContainText("Written on line 154");
  for (let stage = 1; stage <= 13; stage++) {
    await page.keyboard.press("l");
    await expect(title).toContainText(` in stage ${stage},`);
  }
  await expect(title).toContainText("scf.for");
  await expect(history).toContainText("on line 154 of the input.");

  // The fill with its bias is shared with other convolutions, and says so.
  await cards.first().getByRole("button").click();
  await expect(history).toContainText("Written on line 154");
  await cards.filter({ hasText: "one-shot-bufferize" }).getByRole("button", { name: "linalg.generic" }).click();
  await expect(history).toContainText(/on line 154 of the input.Also stands for tosa.conv2d on line 142/);
  // The editor stays with the convolution that was followed.
  await expect(app.editor.locator(".cm-line.related", { hasText: "%151 = tosa.conv2d" })).toBeInViewport();
});
