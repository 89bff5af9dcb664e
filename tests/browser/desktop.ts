// Firefox or WebKitGTK in a window on a display of its own, driven through WebDriver. Playwright drives only its own
// patched builds of the two.
//
// The clipboard is the display's, which xclip reads and writes as any other program would.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { Builder, By, Key, type WebDriver } from "selenium-webdriver";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { DriverService } from "selenium-webdriver/remote/index.js";
import { expect } from "./playground";
import { onPath } from "./programs";

export interface Browser {
  name: string;
  /** Its WebDriver server, and then any other program that it needs on PATH. */
  programs: [string, ...string[]];
  capabilities: object;
  env?: Record<string, string>;
}

/** geckodriver turns off updates, Safe Browsing and the probe for captive portals by itself. */
const QUIET_FIREFOX = {
  "app.normandy.enabled": false,
  "browser.region.update.enabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.usage.uploadEnabled": false,
  "dom.push.connection.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.connectivity-service.enabled": false,
  "toolkit.telemetry.enabled": false,
  // For any service that a later Firefox adds. The site is at a numeric address.
  "network.dns.disabled": true,
};

export const BROWSERS: Browser[] = [
  {
    name: "Firefox",
    programs: ["geckodriver", "firefox"],
    capabilities: { browserName: "firefox", "moz:firefoxOptions": { prefs: QUIET_FIREFOX } },
  },
  // WebKit's own small browser, which has no background services.
  {
    name: "WebKit",
    programs: ["WebKitWebDriver"],
    capabilities: { browserName: "MiniBrowser" },
    // The display has no graphics card, and imitating one is slow.
    env: { WEBKIT_DISABLE_COMPOSITING_MODE: "1", WEBKIT_SKIA_ENABLE_CPU_RENDERING: "1" },
  },
];

export const missingFor = ({ programs }: Browser) => [...programs, "Xvfb", "xclip"].filter((name) => !onPath(name));

const [WIDTH, HEIGHT] = [1440, 960];

/** Starts a display and the browser with a home folder of its own, and ends both after `use`. */
export async function withDesktop(browser: Browser, use: (desktop: Desktop) => Promise<void>) {
  const display = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", `${WIDTH}x${HEIGHT}x24`], { stdio: ["ignore", "pipe", "ignore"] });
  const [number] = await once(display.stdout, "data");
  const home = mkdtempSync(join(tmpdir(), "stepdown-"));
  // Nothing of the user's own session, such as a Wayland display or a proxy, is passed on.
  const env = { PATH: process.env.PATH ?? "", HOME: home, DISPLAY: `:${Number(number)}`, ...browser.env };
  const port = await findFreePort();
  const server = new DriverService(browser.programs[0], { loopback: true, port, args: [`--port=${port}`], env });
  try {
    const driver = await new Builder().disableEnvironmentOverrides().usingServer(await server.start()).withCapabilities(browser.capabilities).build();
    try {
      await driver.manage().window().setRect({ width: WIDTH, height: HEIGHT });
      await use(new Desktop(driver, env));
    } finally {
      await driver.quit();
    }
  } finally {
    await server.kill();
    display.kill();
    rmSync(home, { recursive: true, maxRetries: 5 });
  }
}

export class Desktop {
  constructor(
    readonly driver: WebDriver,
    private readonly env: Record<string, string>,
  ) {}

  /** Loads the page afresh, even if only the fragment differs. */
  async open(url: string) {
    await this.driver.get("about:blank");
    await this.driver.get(url);
  }

  /** Waits until a part that has this selector holds the text. */
  async expectText(selector: string, text: string) {
    const read = (selector: string) => Array.from(document.querySelectorAll(selector), (part) => part.textContent).join("\n");
    await expect.poll(() => this.driver.executeScript(read, selector)).toContain(text);
  }

  click(selector: string) {
    return this.clickAt(By.css(selector));
  }

  /** By its label or its text. */
  clickButton(name: string) {
    return this.clickAt(By.xpath(`//button[@aria-label="${name}" or normalize-space()="${name}"]`));
  }

  /** At its first place in the page. */
  clickText(text: string) {
    return this.clickAt(By.xpath(`//*[text()="${text}"]`));
  }

  private async clickAt(place: By) {
    await expect(() => this.driver.findElement(place).click()).toPass({ timeout: 20_000 });
  }

  async pressWithControl(...keys: string[]) {
    await this.driver.actions().keyDown(Key.CONTROL).sendKeys(...keys).keyUp(Key.CONTROL).perform();
  }

  async clipboard() {
    const options = { env: this.env, maxBuffer: Infinity };
    return (await promisify(execFile)("xclip", ["-selection", "clipboard", "-out"], options)).stdout;
  }

  async setClipboard(text: string) {
    const xclip = spawn("xclip", ["-selection", "clipboard", "-in"], { env: this.env, stdio: ["pipe", "ignore", "ignore"] });
    xclip.stdin.end(text);
    await once(xclip, "exit");
    await expect.poll(() => this.clipboard()).toBe(text);
  }

  /** Replaces the text of the field that has the focus. */
  async paste(text: string) {
    await this.setClipboard(text);
    await this.pressWithControl("a", "v");
  }
}
