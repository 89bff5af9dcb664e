// The pipeline builder, and the text that it reads and writes.

import { type Playground, expect, expectAccessible, linkTo, moduleNamed, test } from "./playground";

async function openBuilder(app: Playground, pipeline: string) {
  await app.open(linkTo({ source: moduleNamed("built"), pipeline }));
  await app.button("Builder").click();
  await expect(app.page.getByRole("button", { name: /^Move / }).first()).toBeEnabled();
}

const names = (app: Playground) => app.page.locator(".builder-name > :first-child");
const runs = (app: Playground, pass: string) => app.page.getByRole("checkbox", { name: `Run ${pass}`, exact: true });
const grip = (app: Playground, pass: string) => app.page.getByRole("button", { name: `Move ${pass}`, exact: true });

async function middleOf(app: Playground, name: string) {
  const box = await grip(app, name).boundingBox();
  if (!box) throw new Error(`${name} is not on screen`);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

test("passes are found, added, given options, expanded and removed", async ({ app, page }) => {
  await openBuilder(app, "builtin.module(canonicalize)");
  const search = page.getByRole("searchbox", { name: "Add a pass" });
  await search.fill("tosa-to-linalg");
  await search.press("Enter");
  await search.fill("Private globals");
  await page.getByRole("list", { name: "Passes to add" }).getByRole("button").click();
  await expect(app.pipeline).toHaveValue("builtin.module(canonicalize,func.func(tosa-to-linalg),symbol-dce)");
  await expect(app.stage(2)).toContainText("linalg.generic");

  await app.button("Options of canonicalize").click();
  await expect(page.getByRole("group", { name: "max-iterations" })).toContainText("Default: 10.");
  await page.getByRole("textbox", { name: "max-iterations" }).pressSequentially("105");
  await page.getByRole("checkbox", { name: "top-down" }).uncheck();
  await page.getByRole("radio", { name: "aggressive" }).check();
  const rules = page.getByRole("group", { name: "disable-patterns" });
  await rules.getByText(/0 of \d+ chosen/).click();
  await rules.getByRole("checkbox", { name: "drop_true_assertion" }).check();
  await expect(app.pipeline).toHaveValue(
    /\{max-iterations=105 top-down=false region-simplify=aggressive disable-patterns=drop_true_assertion\}/,
  );
  await expectAccessible(page, ".pipeline");

  await app.pipeline.fill("tosa-to-linalg-pipeline, cse");
  await app.button("Expand tosa-to-linalg-pipeline").click();
  await app.button("Remove cse").click();
  await expect(app.pipeline).toHaveValue(/^func.func\(tosa-optional-.*, tosa-validate, func.func\(tosa-to-linalg\)$/);
  await expect(names(app)).toHaveCount(10);
});

test("keys, the mouse and a finger reorder, and other flags stay", async ({ app, page }) => {
  await openBuilder(app, "--cse --inline --symbol-dce --canonicalize --mlir-print-op-generic");
  await grip(app, "cse").focus();
  for (const key of ["End", "Home", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp"]) await page.keyboard.press(key);
  await expect(app.pipeline).toHaveValue("--inline --symbol-dce --cse --canonicalize --mlir-print-op-generic");
  await expect(grip(app, "cse")).toBeFocused();

  await grip(app, "canonicalize").dragTo(grip(app, "inline"));
  await expect(app.pipeline).toHaveValue("--canonicalize --inline --symbol-dce --cse --mlir-print-op-generic");

  const screen = await page.context().newCDPSession(page);
  const [from, to] = [await middleOf(app, "inline"), await middleOf(app, "cse")];
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [from] });
  await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [to] });
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await expect(app.pipeline).toHaveValue("--canonicalize --symbol-dce --cse --inline --mlir-print-op-generic");
});

test("a pass that is off outlasts a reload, a link, an error and edits by hand", async ({ app, page }) => {
  await openBuilder(app, "inline,canonicalize{top-down=false},cse");
  await runs(app, "canonicalize").uncheck();
  await expect(app.pipeline).toHaveValue("inline,cse");
  await page.reload();
  await expect(app.button("Builder")).toContainText("1 off");
  const link = await app.share();
  await page.evaluate(() => {
    localStorage.clear();
  });
  await page.goto("about:blank");
  await app.open(link);
  await app.button("Builder").click();
  await expect(names(app)).toHaveText(["inline", "canonicalize", "cse"]);

  await app.pipeline.fill("func.func(inline,cse");
  await expect(page.getByRole("region", { name: "Pipeline builder" })).toContainText("is never closed");
  await expect(runs(app, "canonicalize")).toBeDisabled();
  await app.pipeline.fill("symbol-dce,inline,cse");
  await runs(app, "canonicalize").check();
  await expect(app.pipeline).toHaveValue("symbol-dce,inline,canonicalize{top-down=false},cse");
});

test("edits made before the worker has answered add up", async ({ app, page }) => {
  await openBuilder(app, "inline,canonicalize,cse,symbol-dce");
  await page.evaluate(() => {
    for (const name of ["Remove inline", "Run cse", "Remove symbol-dce"]) {
      document.querySelector<HTMLElement>(`[aria-label="${name}"]`)?.click();
    }
  });
  await expect(app.pipeline).toHaveValue("canonicalize");
  await expect(names(app)).toHaveText(["canonicalize", "cse"]);
});

test("a double click acts once, a number stays as it is typed, and arrows lead through lists", async ({ app, page }) => {
  await openBuilder(app, "inline,cse,canonicalize");
  await app.button("Remove inline").dblclick({ delay: 100 });
  await page.getByRole("searchbox", { name: "Add a pass" }).fill("Private globals");
  const found = page.getByRole("list", { name: "Passes to add" }).getByRole("button");
  await expect(found).toHaveCount(1);
  await page.keyboard.press("ArrowDown");
  await expect(found).toBeFocused();
  await found.dblclick();
  await app.button("Options of canonicalize").click();
  const iterations = page.getByRole("textbox", { name: "max-iterations" });
  await iterations.pressSequentially("1.5", { delay: 100 });
  await expect(app.pipeline).toHaveValue("cse,canonicalize{max-iterations=1.5},symbol-dce");
  await expect(page.locator(".builder-problem")).toContainText("1.5");
  await iterations.fill("");
  await iterations.pressSequentially("1 5", { delay: 100 });
  await expect(page.locator(".builder-problem")).toContainText("1 5");
  await expect(iterations).toHaveValue("1 5");

  const choices = page.getByRole("list", { name: "Examples" }).getByRole("button");
  await app.button("Examples").focus();
  for (const [key, index] of [["ArrowDown", 0], ["ArrowDown", 1], ["End", -1], ["ArrowDown", 0], ["ArrowUp", -1]] as const) {
    await page.keyboard.press(key);
    await expect(choices.nth(index)).toBeFocused();
  }
  await page.keyboard.press("Escape");
  await app.button("Examples").click();
  await page.keyboard.press("ArrowDown");
  await expect(choices.first()).toBeFocused();
});
