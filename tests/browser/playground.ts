// The page as a user sees it, for the tests to drive.

import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { AxeBuilder } from "@axe-core/playwright";
import { type Page, test as base, expect } from "@playwright/test";

export { expect };

export const site = () => process.env.SITE ?? "";

export const example = (file: string) => readFileSync(`static/examples/${file}`, "utf8");

/** A link made as docs/sharing.md describes, with none of the page's own code. */
export const linkTo = (state: object) => `${site()}#v1.${deflateSync(JSON.stringify(state)).toString("base64url")}`;

/** A small module that a test can recognise by its function's name. */
export const moduleNamed = (name: string) => `func.func @${name}(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = tosa.exp %x : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}`;

/** Holds axe's rules against the parts with those selectors, or against the whole page. */
export async function expectAccessible(page: Page, ...parts: string[]) {
  const axe = parts.reduce((axe, part) => axe.include(part), new AxeBuilder({ page }));
  expect((await axe.analyze()).violations).toEqual([]);
}

export class Playground {
  readonly editor;
  readonly pipeline;
  readonly input;
  readonly stages;
  readonly underlinedLine;

  constructor(readonly page: Page) {
    this.editor = page.getByRole("textbox", { name: "Input module" });
    this.pipeline = page.getByRole("textbox", { name: "Pass pipeline" });
    this.input = page.getByRole("region", { name: "Input", exact: true });
    this.stages = page.getByRole("region", { name: /^Stage \d+: / });
    this.underlinedLine = page.locator(".cm-line", { has: page.locator(".cm-lintRange-error") });
  }

  async open(url = site()) {
    await this.page.goto(url);
    await expect(this.editor).toBeVisible();
  }

  stage(number: number) {
    return this.page.getByRole("region", { name: `Stage ${number}: ` });
  }

  button(name: string) {
    return this.page.getByRole("button", { name });
  }

  async choose(menu: string, choice: string) {
    await this.button(menu).click();
    await this.page.getByRole("list", { name: menu }).getByText(choice, { exact: true }).click();
  }

  /** Replaces the editor's text through the clipboard. */
  async paste(text: string) {
    await this.editor.focus();
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.press("ControlOrMeta+v");
  }

  async drop(name: string, content: string | Uint8Array) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
      },
      [name, [...Buffer.from(content)]] as const,
    );
    await this.editor.dispatchEvent("drop", { dataTransfer });
  }

  /** All of the editor's text, of which the page draws only a part. */
  async source() {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.press("ControlOrMeta+c");
    return this.clipboard();
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Pastes `moduleNamed(name)`, and waits until it has been through the passes. */
  async lower(name: string) {
    await this.paste(moduleNamed(name));
    await this.expectModule(name);
  }

  async expectModule(name: string) {
    await expect(this.editor).toContainText(`@${name}(`);
    await expect(this.stages.filter({ hasText: `@${name}(` }).first()).toBeVisible();
  }

  /** Opens the text whose row under Recent has all these words. */
  async openRecent(...words: string[]) {
    await this.button("Recent").click();
    const rows = this.page.getByRole("list", { name: "Earlier texts" }).getByRole("button");
    await words.reduce((rows, hasText) => rows.filter({ hasText }), rows).click();
  }

  async share() {
    await this.button("Share").click();
    await expect(this.page).toHaveURL(/#v[12]\./);
    return this.page.url();
  }
}

/** Every test also fails if a page breaks its policy, or if the app throws, opens a dialog or calls another host. */
export const test = base.extend<{ app: Playground; violations: string[] }>({
  violations: [
    async ({ context }, use) => {
      const violations: string[] = [];
      context.on("console", (message) => {
        if (/Content.Security.Policy/i.test(message.text())) violations.push(message.text());
      });
      await use(violations);
      expect(violations).toEqual([]);
    },
    { auto: true },
  ],
  app: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(`threw ${error.message}`));
    page.on("dialog", (dialog) => {
      faults.push(`opened a dialog: ${dialog.message()}`);
      void dialog.dismiss();
    });
    page.on("request", (request) => {
      if (!request.url().startsWith(site())) faults.push(`requested ${request.url()}`);
    });
    await use(new Playground(page));
    expect(faults).toEqual([]);
  },
});
