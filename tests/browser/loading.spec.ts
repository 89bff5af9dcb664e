import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, site, test } from "./playground";

const BUDGET_BYTES = 2_500_000;

test("the first result takes at most 2.5 MB, gzipped", async ({ app, context }) => {
  const files: string[] = [];
  context.on("request", (request) => files.push(request.url().slice(site().length).split("?")[0] || "index.html"));
  await app.open();
  await app.expectModule("dense_layer");
  expect(files).toContain("worker_bg.wasm");
  const sizes = files.map((file) => gzipSync(readFileSync(`dist/${file}`)).length);
  const total = sizes.reduce((sum, size) => sum + size);
  expect(total, files.map((file, index) => `${sizes[index]} ${file}`).join("\n")).toBeLessThanOrEqual(BUDGET_BYTES);
});

test("the worker loads without waiting for the page's wasm, and the page takes it over", async ({ app, page }) => {
  const started = page.waitForEvent("worker");
  await page.route("**/app-*.wasm", async (route) => {
    const worker = await started;
    // The loader has asked for the wasm already; this resolves once that has run.
    await expect(() => worker.evaluate("wasm_bindgen().then(() => true)")).toPass();
    await route.continue();
  });
  await app.open();
  await app.expectModule("dense_layer");
  expect(page.workers()).toEqual([await started]);
});

test("the policy stops a script that gets into the page", async ({ app, page, violations }) => {
  await app.open();
  await page.evaluate(() => {
    document.head.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
  });
  await expect.poll(() => violations).toEqual([expect.stringContaining("inline script")]);
  await expect(page).toHaveTitle("Stepdown");
  violations.length = 0;
});
