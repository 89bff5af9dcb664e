import { Playground, expect, linkTo, moduleNamed, site, test } from "./playground";

const theirs = () => linkTo({ source: moduleNamed("theirs"), pipeline: "tosa-to-linalg" });

test("the draft survives a reload", async ({ app, page }) => {
  await app.open();
  await app.pipeline.fill("tosa-to-arith");
  await app.lower("mine");
  await page.reload();
  await app.expectModule("mine");
  await expect(app.pipeline).toHaveValue("tosa-to-arith");
});

test("opening and editing a link leaves the draft alone, and loses neither", async ({ app, page }) => {
  await app.open();
  await app.lower("mine");
  await app.open(theirs());
  await app.expectModule("theirs");
  await app.lower("edited");
  await expect(page).toHaveURL(site());
  await page.reload();
  await app.expectModule("edited");

  await app.button("Back to my draft").click();
  await app.expectModule("mine");
  await expect(app.stages).toHaveCount(4);
  await page.goBack();
  await app.expectModule("edited");
});

test("a link can become the draft, and Back recovers the one replaced", async ({ app, page }) => {
  await app.open();
  await app.lower("mine");
  await app.open(theirs());
  await app.button("Make this my draft").click();
  await page.reload();
  await app.expectModule("theirs");
  await expect(app.button("Back to my draft")).toBeHidden();
  await page.goBack();
  await app.expectModule("mine");
});

test("with no draft, an edited link becomes the draft", async ({ app, page }) => {
  await app.open(theirs());
  await app.lower("edited");
  await page.goto("about:blank");
  await app.open();
  await app.expectModule("edited");
});

test("a draft started in another tab is safe from a link that was already open", async ({ app, context }) => {
  await app.open(theirs());
  const other = new Playground(await context.newPage());
  await other.open();
  await other.lower("mine");
  await app.page.bringToFront();
  await app.lower("edited");
  await app.button("Back to my draft").click();
  await app.expectModule("mine");
});

test("an example leaves the draft alone", async ({ app }) => {
  await app.open();
  await app.lower("mine");
  await app.choose("Examples", "Softmax");
  await app.expectModule("softmax");
  await app.button("Back to my draft").click();
  await app.expectModule("mine");
});

test("one's own link is the draft, until an edit takes it from the address bar", async ({ app, page }) => {
  await app.open();
  await app.lower("mine");
  await app.share();
  await page.reload();
  await app.expectModule("mine");
  await expect(app.button("Back to my draft")).toBeHidden();
  await app.lower("later");
  await expect(page).toHaveURL(site());
});

test("a link restores the selected stage", async ({ app, page }) => {
  await app.open();
  await expect(app.stage(4)).not.toBeInViewport();
  await app.button("Go to 4").click();
  await expect(app.stage(4)).toBeInViewport();
  const link = await app.share();
  await page.goto("about:blank");
  await app.open(link);
  await expect(app.stage(4)).toBeInViewport();
});

const BAD_LINKS = [
  { kind: "damaged", link: () => theirs().slice(0, -9), message: "damaged" },
  { kind: "newer", link: () => theirs().replace("#v1.", "#v3."), message: "newer Stepdown" },
  { kind: "huge", link: () => linkTo({ source: " ".repeat(33 << 20), pipeline: "" }), message: "32 MiB" },
];

for (const { kind, link, message } of BAD_LINKS) {
  test(`a ${kind} link gets a message, and leaves the draft and a working page`, async ({ app, page }) => {
    await app.open();
    await app.lower("mine");
    await app.open(link());
    await expect(page.getByRole("alert")).toContainText(message);
    await page.reload();
    await expect(page.getByRole("alert")).toContainText(message);
    expect(await app.source()).toBe(moduleNamed("mine"));
    await app.lower("after");
  });
}
