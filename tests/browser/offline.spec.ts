// These tests serve a copy of the site, to update it and to take its server away.

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { context } from "esbuild";
import { Playground, expect, test } from "./playground";

test.use({ serviceWorkers: "allow" });

const builds = (page: Page) => page.evaluate(async () => (await caches.keys()).filter((name) => / build /.test(name)));
const fetched = (page: Page, file: string) => page.evaluate(async (file) => (await fetch(file)).text(), file);

test("the page works offline after one visit, and takes a new version whole", async ({ page, context: browser }, info) => {
  const root = info.outputPath("host");
  const folder = `${root}/some/path`;
  cpSync("dist", folder, { recursive: true });
  const server = await context({});
  const { port } = await server.serve({ servedir: root, host: "127.0.0.1", port: 0 });
  const address = `http://127.0.0.1:${port}/some/path/`;
  const example = "examples/softmax.mlir";
  const edit = (file: string, change: (text: string) => string) =>
    writeFileSync(`${folder}/${file}`, change(readFileSync(`${folder}/${file}`, "utf8")));
  const update = () =>
    page.evaluate(async () => {
      const registration = await navigator.serviceWorker.ready;
      await registration.update();
      const { installing, active } = registration;
      while (installing && !/activated|redundant/.test(installing.state)) {
        await new Promise((resolve) => installing.addEventListener("statechange", resolve, { once: true }));
        // Work for the old worker, just as it is being stopped, must not hold up the new one.
        for (let delay = 0; installing.state === "installed" && delay < 40; delay += 2) {
          setTimeout(() => active?.postMessage(null), delay);
        }
      }
    });

  const app = new Playground(page);
  try {
    await app.open(address);
    await app.lower("mine");
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await page.reload();
    await app.expectModule("mine");
    const [first] = await builds(page);

    await test.step("a half-uploaded version is not taken", async () => {
      edit("index.html", (text) => text.replace("<title>", "<title>New "));
      edit(example, (text) => `// new\n${text}`);
      execFileSync("npm", ["run", "--silent", "offline"], { env: { ...process.env, TRUNK_STAGING_DIR: folder } });
      cpSync(`dist/${example}`, `${folder}/${example}`);
      await update();
      await page.reload();
      await app.expectModule("mine");
      await expect(page).toHaveTitle("Stepdown");
    });

    await test.step("an open tab keeps its version, while a new tab gets the new one", async () => {
      edit(example, (text) => `// new\n${text}`);
      const other = await browser.newPage();
      await expect(async () => {
        await update();
        await other.goto(address);
        expect(await other.title()).toBe("New Stepdown");
      }).toPass();
      expect(await fetched(other, example)).toContain("// new");
      expect(await fetched(page, example)).not.toContain("// new");
      await other.close();
    });

    await server.dispose();
    await page.reload();
    await expect(page).toHaveTitle("New Stepdown");
    await app.expectModule("mine");
    await expect.poll(() => builds(page)).not.toContain(first);
    await app.choose("Crashes", "Unranked reduction");
    await expect(app.stage(1)).toContainText("error: ");
  } finally {
    await server.dispose();
    rmSync(root, { recursive: true });
  }
});
