import { expect, moduleNamed, test } from "./playground";

const SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)>";

/** A script that posts a reply of web/src/protocol.rs: the variant's index, then a short text after its length. */
const reply = (variant: "Ready" | "Panicked", text: string) =>
  `postMessage(Uint8Array.of(${[["Ready", "Panicked"].indexOf(variant), text.length, ...Buffer.from(text)]}))`;

test("a killed worker is replaced at the next edit", async ({ app, page }) => {
  await app.open();
  await app.lower("before");
  const [worker] = page.workers();
  await Promise.all([worker.waitForEvent("close"), worker.evaluate("setTimeout(close); 0")]);
  expect(await app.source()).toBe(moduleNamed("before"));
  await app.lower("after");
});

test("a killed worker is noticed when it does not answer", async ({ app, page }) => {
  await page.clock.install();
  await app.open();
  await app.lower("mine");
  const [worker] = page.workers();
  await Promise.all([worker.waitForEvent("close"), worker.evaluate("setTimeout(close); 0")]);
  await app.button("Copy stage 2").click();
  await page.clock.fastForward("01:00");
  await expect(page.getByText("stopped answering")).toBeVisible();
  await app.button("Run again").click();
  await app.expectModule("mine");
});

test("a worker that is stuck is replaced by a newer edit", async ({ app, page }) => {
  await app.open();
  await app.lower("before");
  await page.workers()[0].evaluate("setTimeout(() => { for (;;); }); 0");
  await app.lower("after");
});

test("a run can be stopped", async ({ app, page }) => {
  await page.route("**/worker_bg.wasm*", () => undefined, { times: 1 });
  await app.open();
  await app.button("Stop").click();
  await app.button("Run again").click();
  await app.expectModule("dense_layer");
});

test("a crash is reported as text, and the next run works", async ({ app, page }) => {
  await app.open();
  await app.lower("mine");
  await page.workers()[0].evaluate(`setTimeout(() => ${reply("Panicked", SCRIPT)}); 0`);
  await expect(page.getByText("The compiler crashed")).toBeVisible();
  await expect(page.getByText(SCRIPT)).toBeVisible();
  expect(await app.source()).toBe(moduleNamed("mine"));
  await app.button("Run again").click();
  await app.expectModule("mine");
});

test("a worker from another build is refused", async ({ app, page }) => {
  const other = { body: reply("Ready", "another"), contentType: "text/javascript" };
  await page.route("**/worker-loader.js*", (route) => route.fulfill(other), { times: 1 });
  await app.open();
  await app.button("Reload").click();
  await app.expectModule("dense_layer");
});

for (const file of ["worker-loader.js", "worker_bg.wasm"]) {
  test(`a missing ${file} is reported, and can be tried again`, async ({ app, page }) => {
    await page.route(`**/${file}*`, (route) => route.fulfill({ status: 404 }), { times: 1 });
    await app.open();
    await expect(page.getByText("The compiler did not load")).toBeVisible();
    await app.button("Run again").click();
    await app.expectModule("dense_layer");
  });
}

test("an example that cannot be fetched leaves the text alone", async ({ app, page }) => {
  await page.route("**/examples/*", (route) => route.fulfill({ status: 404 }));
  await app.open();
  await app.choose("Examples", "Softmax");
  await expect(page.getByRole("alert")).toContainText("could not be fetched");
  await app.expectModule("dense_layer");
});

test("markup in a string attribute stays text", async ({ app, page }) => {
  const source = `func.func @f() attributes {note = "${SCRIPT}"} {\n  return\n}`;
  await app.open();
  await app.paste(source);
  await expect(app.stages.last()).toContainText(SCRIPT);
  await expect(page.locator("main script, main img[src=x]")).toHaveCount(0);
  expect(await app.source()).toBe(source);
});

test("markup in an error message stays text", async ({ app, page }) => {
  const source = `"tosa.${SCRIPT}"() : () -> ()`;
  await app.open();
  await app.paste(source);
  await expect(app.input.getByRole("listitem")).toContainText(SCRIPT);
  await page.locator(".cm-lint-marker").hover();
  await expect(page.locator(".cm-tooltip-lint")).toContainText(SCRIPT);
  await expect(page.locator("main script, main img[src=x]")).toHaveCount(0);
  expect(await app.source()).toBe(source);
  await app.lower("after");
});
