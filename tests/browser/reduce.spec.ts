import { example, expect, linkTo, moduleNamed, test } from "./playground";

const PIPELINE = "builtin.module(func.func(tosa-optional-decompositions,tosa-to-linalg-named,tosa-to-linalg),canonicalize,cse)";

/** The sum's result is unranked, which no lowering can do with. */
const PLANTED = example("keras_mobilenet_v2_int8_elided.mlir").replace(
  /%504 = (tosa\.reduce_sum .* -> )(.*)/,
  "%planted = $1tensor<*xi32>\n%504 = tensor.cast %planted : tensor<*xi32> to $2",
);

test("one bad op in MobileNet reduces to at most five, and undo takes that back", async ({ app, page }) => {
  await app.open(linkTo({ source: PLANTED, pipeline: PIPELINE }));
  await expect(page.getByText("Pass 3 failed", { exact: true })).toBeVisible();
  await app.button("Reduce").click();
  await expect(page.getByText(/Reduce kept [1-5] of 532 ops and 1 of 5 passes/)).toBeVisible();
  await expect(app.pipeline).toHaveValue("builtin.module(func.func(tosa-to-linalg))");
  await expect(app.stage(1)).toContainText("its result is unranked");
  expect((await app.source()).match(/ = .*/g)).toHaveLength(1);

  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.pipeline).toHaveValue(PIPELINE);
  expect(await app.source()).toBe(PLANTED);
});

test("Cancel leaves the text as it was", async ({ app, page }) => {
  await app.open(linkTo({ source: PLANTED, pipeline: PIPELINE }));
  await expect(page.getByText("Pass 3 failed", { exact: true })).toBeVisible();
  // Holds back the page's messages, so that the reduction cannot end first.
  await page.evaluate(() => {
    const post = Object.getOwnPropertyDescriptor(Worker.prototype, "postMessage")?.value as (message: unknown) => void;
    Worker.prototype.postMessage = function (message: unknown) {
      addEventListener("release", post.bind(this, message), { once: true });
    };
  });
  await app.button("Reduce").click();
  await app.button("Cancel").click();
  await page.evaluate(() => dispatchEvent(new Event("release")));
  await expect(app.button("Reduce")).toBeEnabled();
  await expect(app.pipeline).toHaveValue(PIPELINE);
  expect(await app.source()).toBe(PLANTED);
});

test("without a failure in a module there is nothing to reduce", async ({ app, page }) => {
  await app.open();
  await app.lower("fine");
  await expect(app.button("Reduce")).toBeDisabled();
  await app.paste(moduleNamed("broken").slice(0, -1));
  await app.button("Reduce").click();
  await expect(page.getByRole("alert")).toContainText("only a module that can be read can be reduced");
});

test("the page refuses --test", async ({ app, page }) => {
  await app.open();
  await app.pipeline.fill("--reduce --test=true");
  await expect(page.getByText("--test runs a program")).toBeVisible();
});

test("a difference that Check has found can be reduced", async ({ app, page }) => {
  const source = example("crashes/double_negation.mlir");
  const inputs = { values: "edge" };
  await app.open(linkTo({ source, pipeline: "cse,canonicalize", options: { as_mlir_22: true }, inputs }));
  await expect(page.getByText("2 passes ran")).toBeVisible();
  await expect(app.button("Reduce")).toBeDisabled();
  await page.getByRole("banner").getByRole("button", { name: "Check" }).click();
  await app.button("Reduce").click();
  await expect(app.pipeline).toHaveValue("builtin.module(canonicalize)");
});
