import type { Page } from "@playwright/test";
import { expect, expectAccessible, moduleNamed, site, test } from "./playground";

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
  await expect(page.getByRole("dialog", { name: "Lessons" })).toContainText("1 of 13 done");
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
