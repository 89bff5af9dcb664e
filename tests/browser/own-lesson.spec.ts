import { randomBytes } from "node:crypto";
import { deflateSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { expect, expectAccessible, site, test } from "./playground";

const lessonOf = (page: Page) => page.getByRole("complementary", { name: "Lesson" });

/** A link made as docs/course.md describes, with none of the page's own code. */
const linkTo = (lesson: string) => `${site()}#lesson/v1.${deflateSync(lesson).toString("base64url")}`;

const LESSON = `---
title: Reading TOSA
scenes:
  main:
    pipeline: builtin.module(func.func(tosa-to-linalg-named))
    example: keras_dscnn_int8.mlir
  exercise:
    pipeline: ""
    module: |
      func.func @mine(%x: tensor<2xi32>) -> tensor<2xi32> {
        %0 = tosa.abs %x : (tensor<2xi32>) -> tensor<2xi32>
        return %0 : tensor<2xi32>
      }
exercise:
  kind: value
  task: What is [this](op:exercise:input/tosa.abs) of -3 and 4?
  arguments: ["-3, 4"]
  wrong:
    - { answer: -3 4, feedback: <b>Look</b> at the sign. }
---

A keyword spotter starts with [a convolution](op:input/tosa.conv2d). Here is [no op](op:input/tosa.erf).
`;

async function choose(page: Page, button: string, text: string) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.getByRole("button", { name: button }).click()]);
  await chooser.setFiles({ name: "mine.md", mimeType: "text/markdown", buffer: Buffer.from(text) });
}

test("a teacher's file opens as a lesson, which its link holds, apart from the course and the draft", async ({ app, page, browser }) => {
  const lesson = lessonOf(page);
  await app.open();
  await app.lower("draft");
  await choose(page, "Open a file", LESSON.replaceAll("\n", "\r\n"));
  await lesson.getByRole("link", { name: "a convolution" }).click();
  await expect(page.locator(".cm-line.picked")).toContainText("tosa.conv2d");
  await lesson.getByRole("link", { name: "no op" }).click();
  await expect(lesson.getByRole("alert")).toContainText("leads to input/tosa.erf, which the run of the scene main lacks");

  await page.getByLabel("Values").fill("-3, 4");
  await app.button("Check my answer").click();
  await expect(lesson.getByRole("status")).toContainText("<b>Look</b> at the sign.");
  await page.getByLabel("Values").fill("3, 4");
  await app.button("Check my answer").click();
  await expect(lesson.getByRole("status")).toContainText("Right.");
  await expectAccessible(page, ".lesson");

  await app.button("Copy its link").click();
  await expect(app.button("Link copied")).toBeVisible();
  const link = await app.clipboard();
  await expect(page).toHaveURL(link);
  // Share takes the address bar, and the lesson still outlasts a reload.
  await app.share();
  await page.reload();
  await expect(lesson).toContainText("✓ Done");
  await app.pipeline.fill("cse");
  await expect(page).toHaveURL(link);
  await app.button("Lessons").click();
  await expect(page.getByRole("dialog", { name: "Lessons" })).toContainText("0 of 18 done");
  await expectAccessible(page, ".lessons");
  await choose(page, "Open a lesson file", LESSON.replace("Reading TOSA", "Second draft"));
  await expect(lesson.getByRole("heading", { name: "Second draft" })).toBeVisible();
  await expect(app.pipeline).toHaveValue(/tosa-to-linalg-named/);
  await app.drop("dropped.md", LESSON.replace("Reading TOSA", "Third draft"));
  await expect(lesson.getByRole("heading", { name: "Third draft" })).toBeVisible();
  await app.button("Close the lesson").click();
  await app.expectModule("draft");

  const student = await browser.newPage();
  await student.goto(link);
  await lessonOf(student).getByRole("link", { name: "this" }).click();
  await expect(student.locator(".cm-line.picked")).toContainText("tosa.abs");
  await student.close();
});

test("a lesson's text stays text", async ({ app, page }) => {
  const written = [
    "<script>alert(1)</script>",
    '<pre><img src="icon.svg" onerror="alert(2)"></pre>',
    "A tensor<4xf32> has <style>* { display: none }</style>",
    "![a picture](icon.svg)",
    "[one](javascript:alert(3)) [two](JaVa&#83;cript:alert(4)) [three](data:text/html,x) [four](icon.svg) <javascript:alert(5)>",
  ];
  const title = "<img src=x onerror=alert(6)>";
  await app.open(linkTo(`${LESSON.replace("Reading TOSA", title)}\n${written.join("\n\n")}\n\n[Docs](${site()}docs) &lt;i&gt; **bold**`));
  const text = page.locator(".lesson-text");
  for (const line of [title, ...written, "Docs <i> bold"]) await expect(text).toContainText(line);
  await expect(text.locator("script, style, img, pre, i")).toHaveCount(0);
  await expect(text.getByRole("link")).toHaveText(["a convolution", "no op", "Docs", "this"]);
  await expect(text.getByRole("link", { name: "Docs" })).toHaveAttribute("rel", "noreferrer");
});

test("a mistake in a lesson is named with its line, and changes nothing", async ({ app, page }) => {
  await app.open();
  await app.lower("draft");
  const mistakes = [
    ["---\ntitle", "title", "line 1: a lesson starts with a line of ---"],
    ["title: Reading TOSA", "title: A: B", "line 2: the head is not valid YAML"],
    ["title: Reading TOSA", "title: *Bold*", "line 2: there is no &Bold* above"],
    ["  main:", "  first:", "line 3: scenes needs a scene called main"],
    ["keras_dscnn_int8.mlir", "../index.html", "line 6: scenes.main.example is “../index.html”, but must be one of"],
    ['    pipeline: ""\n', "", "line 7: scenes.exercise.pipeline is missing"],
    ["kind: value", "kind: op", "line 14: exercise.right is missing"],
    ["op:exercise:", "op:other:", "line 16: the link op:other:input/tosa.abs names no scene"],
    ["feedback:", "feedbak:", "line 19: exercise.wrong.1.feedbak is no field"],
    ["op:input/tosa.erf", "op:tosa.erf", "line 22: the link op:tosa.erf must be op:PASS/OP"],
  ];
  for (const [right, wrong, message] of mistakes) {
    await app.button("Lessons").click();
    await choose(page, "Open a lesson file", LESSON.replace(right, wrong));
    await expect(page.getByRole("alert")).toContainText(`mine.md has a mistake on ${message}`);
  }
  await choose(page, "Open a file", LESSON + randomBytes(785_000).toString("base64"));
  await expect(page.getByRole("alert")).toContainText("mine.md would make a link of over 1 MiB");
  const links = [
    [linkTo(LESSON.replace("kind: value", "kind: essay")), "has a mistake on line 15: exercise.kind is “essay”"],
    [linkTo(LESSON).slice(0, -20), "is damaged or cut short"],
    [linkTo(LESSON + " ".repeat(2 << 20)), "is larger than a lesson’s limit of 1 MiB"],
    [linkTo(LESSON).replace("/v1.", "/v9."), "comes from a newer Stepdown"],
  ];
  for (const [link, message] of links) {
    await page.goto(link);
    await expect(page.getByRole("alert")).toContainText(`The lesson in this link ${message}`);
    await app.expectModule("draft");
  }
});
