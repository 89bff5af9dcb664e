import type { Page } from "@playwright/test";
import { type Playground, expect, expectAccessible, moduleNamed, site, test } from "./playground";

const lessonOf = (page: Page) => page.getByRole("complementary", { name: "Lesson" });
const verdictOf = (page: Page) => lessonOf(page).getByRole("status");

test("a lesson loads on demand, checks a prediction, remembers it and leaves the draft alone", async ({ app, page }) => {
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await app.open();
  await app.lower("mine");
  expect(requests.filter((url) => url.includes("course.js"))).toEqual([]);

  await app.button("Lessons").click();
  await page.getByRole("link", { name: "Reading TOSA" }).click();
  await expect(page).toHaveURL(/#lesson\/reading-tosa$/);
  await lessonOf(page).getByRole("link", { name: "tosa.clamp" }).click();
  await expect(page.locator(".line.picked")).toContainText("tosa.clamp");

  await page.getByLabel("Values").fill("0 0 1 4 6 8");
  await app.button("Check my answer").click();
  await expect(verdictOf(page)).toContainText("upper bound");
  await page.getByLabel("Values").fill("0 0 1 4 6 6");
  await page.keyboard.press("Enter");
  await expect(verdictOf(page)).toContainText("Right.");
  await expectAccessible(page, ".lesson");

  await app.paste(moduleNamed("scribble"));
  await expect(page.getByRole("region", { name: "Input as read" })).toContainText("@scribble(");
  await page.reload();
  await expect(app.editor).toContainText("@scribble(");
  await app.button("Lessons").click();
  await expect(page.getByRole("dialog", { name: "Lessons" })).toContainText("1 of 18 done");
  await page.keyboard.press("Escape");
  await page.goBack();
  await app.expectModule("mine");
  await expect(lessonOf(page)).toBeHidden();
});

test("a pipeline is judged by running it, and survives a look at the text", async ({ app, page }) => {
  await app.open(`${site()}#lesson/dynamic-shapes`);
  await app.button("Start the exercise").click();
  await app.button("Check my answer").click();
  await expect(verdictOf(page)).toContainText("its result is unranked");

  await app.pipeline.fill("tosa-infer-shapes,tosa-to-linalg");
  await lessonOf(page).getByRole("link", { name: "scf.if" }).click();
  await expect(page.locator(".line.picked")).toContainText("scf.if");
  await app.button("Start the exercise").click();
  await app.button("Check my answer").click();
  await expect(verdictOf(page)).toContainText("Right.");
});

test("on a phone, a link leads to its op and back, and an unknown lesson gets a message", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await app.open(`${site()}#lesson/reductions`);
  const link = lessonOf(page).getByRole("link", { name: "linalg.reduce" });
  await link.click();
  await expect(page.locator(".line.picked")).toBeInViewport();
  await app.button("Back to the lesson").click();
  await expect(link).toBeInViewport();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

  await page.goto(`${site()}#lesson/nothing`);
  await expect(page.getByRole("alert")).toContainText("There is no lesson called “nothing”");
  await expect(app.editor).toContainText("tosa.matmul");
});

async function addComment(app: Playground, comment: string) {
  await app.editor.focus();
  await app.page.keyboard.press("ControlOrMeta+Home");
  await app.page.keyboard.type(`// ${comment}\n`);
}

test("an exercise's edits outlast a link in the prose and a reload, and Start again can be undone", async ({ app, page }) => {
  await app.open(`${site()}#lesson/broadcasting`);
  await app.button("Start the exercise").click();
  await expect(app.editor).toContainText("#out");
  await addComment(app, "my answer");
  await lessonOf(page).getByRole("link", { name: "tosa.add" }).click();
  await expect(app.editor).toContainText("Adds a column to a row");
  await page.reload();
  await app.button("Start the exercise").click();
  await expect(app.editor).toContainText("// my answer");

  await page.reload();
  await app.button("Start again").click();
  await expect(app.editor).not.toContainText("// my answer");
  await app.button("Undo").click();
  await expect(app.editor).toContainText("// my answer");
});

test("an edited teaching module is not taken for the exercise after a reload", async ({ app, page }) => {
  await app.open(`${site()}#lesson/broadcasting`);
  await expect(app.editor).toContainText("Adds a column to a row");
  await addComment(app, "my note");
  await page.reload();
  await expect(app.editor).toContainText("// my note");
  await expect(app.button("Start the exercise")).toBeVisible();
  await app.button("Show the original").click();
  await expect(app.editor).not.toContainText("// my note");
});

test("Back from an op's example returns to the lesson, with its edits", async ({ app, page }) => {
  await app.open(`${site()}#lesson/broadcasting`);
  await app.button("Start the exercise").click();
  await expect(app.editor).toContainText("#out");
  await addComment(app, "my answer");
  await page.getByRole("button", { name: "Ops", exact: true }).click();
  await app.button("Open in the playground").click();
  await expect(lessonOf(page)).toBeHidden();
  await page.goBack();
  await expect(app.button("Check my answer")).toBeVisible();
  await expect(app.editor).toContainText("// my answer");
  await expect(page).toHaveURL(/#lesson\/broadcasting$/);
});

test("a link shows its scene's error again after the Fix, which Undo brings back", async ({ app, page }) => {
  const [link, error] = [lessonOf(page).getByRole("link", { name: "Run it first" }), page.locator(".diagnostic.error").first()];
  await app.open(`${site()}#lesson/pass-order`);
  for (const comeBack of [async () => {}, () => lessonOf(page).getByRole("link", { name: "the transpose" }).click()]) {
    await link.click();
    await expect(error).toContainText("that is the job of tosa-to-linalg-named");
    await app.button("Fix: ").first().click();
    await expect(error).toBeHidden();
    await comeBack();
  }
  await expect(page.locator(".cm-line.picked")).toContainText("tosa.transpose");
  await link.click();
  await expect(error).toBeVisible();
  await app.button("Undo").click();
  await expect(error).toBeHidden();
});

test("a leak fails an exercise, and Check leads to the bad pass of a log", async ({ app, page }) => {
  await app.open(`${site()}#lesson/running`);
  await app.button("Start the exercise").click();
  await expect(app.button("Check my answer")).toBeVisible();
  const leaky = (await app.pipeline.inputValue()).replace("convert-to-llvm", "convert-scf-to-cf,convert-to-llvm");
  await app.pipeline.fill(leaky);
  await app.button("Check my answer").click();
  await expect(verdictOf(page)).toContainText("The buffer from line 4 is never freed.");
  await app.pipeline.fill(leaky.replace("convert-linalg", "buffer-deallocation-pipeline,convert-linalg"));
  await app.button("Check my answer").click();
  await expect(verdictOf(page)).toContainText("Right.");
  await expectAccessible(page, ".lesson");

  await lessonOf(page).getByRole("link", { name: "Finding the bad pass" }).click();
  const check = async (pass: string) => {
    await expect(page.getByRole("region", { name: `Stage 2: ${pass}` })).toBeAttached();
    await page.getByRole("button", { name: "Check", exact: true }).click();
    await expect(page.getByRole("region", { name: "Check" }).getByRole("status")).toContainText(pass);
  };
  await check("my-merge-clamps");
  await app.button("Start the exercise").click();
  await check("my-sink-transposes");
  await app.button("Go to 2, ").click();
  await app.stage(2).locator(".line", { hasText: "tosa.reverse" }).click();
  await expect(page.locator(".line.picked")).toContainText("tosa.reverse");
  await app.button("Check my answer").click();
  await expect(verdictOf(page)).toContainText("Right.");
});
