import { readFileSync, readdirSync } from "node:fs";
import { expect, expectAccessible, moduleNamed, test } from "./playground";

test("the compiler is in the worker's wasm, and not in the page's", () => {
  const wasm = (name: string) => readdirSync("dist").find((file) => file.startsWith(name) && file.endsWith(".wasm"));
  const knowsLinalg = (name: string) => readFileSync(`dist/${wasm(name)}`).includes("linalg.generic");
  expect(knowsLinalg("worker")).toBe(true);
  expect(knowsLinalg("app")).toBe(false);
});

test("the theme follows the system, until the other is chosen", async ({ app, page }) => {
  const isDark = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 128);
  await app.open();
  expect(await isDark()).toBe(false);
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await isDark()).toBe(true);
  await app.button("light and dark").click();
  await page.reload();
  await expect.poll(isDark).toBe(false);
});

test("the divider resizes the editor", async ({ app, page }) => {
  await app.open();
  const width = async () => (await app.input.boundingBox())?.width;
  await page.getByRole("separator").hover();
  await page.mouse.down();
  await page.mouse.move(640, 400);
  await page.mouse.up();
  await expect.poll(width).toBe(640);
  await page.getByRole("separator").press("ArrowLeft");
  await expect.poll(width).toBeLessThan(640);
});

test("a menu works from the keyboard, and closes when it is left", async ({ app, page }) => {
  await app.open();
  await app.button("Presets").press("Enter");
  await page.keyboard.press("Shift+Tab");
  await expect(page.getByRole("list", { name: "Presets" })).toBeHidden();
  await app.pipeline.clear();
  await app.button("Presets").press("Enter");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(app.pipeline).toHaveValue(/tosa-to-linalg/);
  await expect(app.button("Presets")).toBeFocused();
});

test("the page fits a phone", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await app.open();
  await expect(app.stage(1).getByText("@dense_layer")).toBeInViewport();
  await expect(app.button("Share")).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds no fault in the ${colorScheme} theme`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme });
    await app.open();
    await app.paste(moduleNamed("unranked").replaceAll("4xf32", "*xf32"));
    await expect(app.stage(2)).toContainText("error: ");
    await expectAccessible(page);
  });
}
