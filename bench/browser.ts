// Chromium, the servers of the two sites, and a stopwatch that runs inside a page.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Browser, type Page, chromium } from "@playwright/test";
import { context } from "esbuild";
import config from "../playwright.config";

const TIMEOUT_MS = 60_000;
/** Chromium keeps two cores busy for over half a second with a new window of its own, whatever page it then opens. */
const NEW_WINDOW_MS = 1_500;

export interface Server {
  url: string;
  stop(): unknown;
}

/** Moments on the page's own clock, which starts at navigation. */
interface Stopwatch {
  /** The user's latest key or click. */
  input: number;
  /** The first message to a worker since then. */
  posted?: number;
  /** When a frame has been painted in which there are matches of `selector`, and each has `text` in it. */
  painted(selector: string, text: string): Promise<number>;
  /** The moment that `watch` was last asked for. */
  watched?: Promise<number>;
}

declare global {
  const stopwatch: Stopwatch;
}

export const launch = () => chromium.launch(config.use?.launchOptions);

/** A tab with empty caches and storage, in a process of its own. */
export async function newTab(browser: Browser): Promise<Page> {
  const tab = await browser.newPage({ viewport: config.use?.viewport, serviceWorkers: "block" });
  tab.setDefaultTimeout(TIMEOUT_MS);
  await tab.addInitScript(installStopwatch, TIMEOUT_MS);
  await tab.waitForTimeout(NEW_WINDOW_MS);
  return tab;
}

/** It runs in the page, so that no figure includes the time that Playwright takes to act or to notice. */
function installStopwatch(timeout: number) {
  const stopwatch: Stopwatch = {
    input: 0,
    painted: (selector, text) =>
      new Promise((resolve, reject) => {
        const isInSight = (): boolean => {
          const matches = [...document.querySelectorAll(selector)];
          return matches.length > 0 && matches.every((match) => match.textContent.includes(text));
        };
        // What is left of the run before must go first, or it would pass for the result of this one.
        let isStale = isInSight();
        const observer = new MutationObserver(() => {
          isStale &&= isInSight();
          if (isStale || !isInSight()) return;
          observer.disconnect();
          // A task that is queued as a frame starts runs once the frame is painted.
          const { port1, port2 } = new MessageChannel();
          port1.onmessage = () => resolve(performance.now());
          requestAnimationFrame(() => port2.postMessage(null));
        });
        observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
        setTimeout(() => reject(new Error(`${selector} never showed '${text}'`)), timeout);
      }),
  };
  for (const kind of ["keydown", "click"]) {
    const start = ({ isTrusted, timeStamp }: Event) => isTrusted && Object.assign(stopwatch, { input: timeStamp, posted: undefined });
    addEventListener(kind, start, true);
  }
  Worker.prototype.postMessage = new Proxy(Worker.prototype.postMessage, {
    apply(post, worker, message) {
      stopwatch.posted ??= performance.now();
      return Reflect.apply(post, worker, message);
    },
  });
  Object.assign(window, { stopwatch });
}

/** A text, and the elements that must all have it. */
export type Sight = [selector: string, text: string];

const watch = (sight: Sight) => void (stopwatch.watched = stopwatch.painted(...sight));

const readStopwatch = (tab: Page) =>
  tab.evaluate(async () => ({
    painted: (await stopwatch.watched) ?? NaN,
    input: stopwatch.input,
    posted: stopwatch.posted ?? NaN,
  }));

/** The milliseconds from navigation until the sight is painted. */
export async function timeNavigation(tab: Page, url: string, sight: Sight): Promise<number> {
  await tab.addInitScript(watch, sight);
  await tab.goto(url, { waitUntil: "commit" });
  return (await readStopwatch(tab)).painted;
}

/** The milliseconds until the sight is painted: from the act's last key or click, and from the worker's being told. */
export async function timeAct(tab: Page, act: () => Promise<void>, sight: Sight) {
  await tab.evaluate(watch, sight);
  await act();
  const { painted, input, posted } = await readStopwatch(tab);
  return { fromInput: painted - input, fromPost: painted - posted };
}

/** Puts the cursor of an editor that has the focus after the first `text` in `source`, with the arrow keys. */
export async function moveCursorAfter(tab: Page, source: string, text: string) {
  await tab.keyboard.press("ControlOrMeta+Home");
  for (let left = source.indexOf(text) + text.length; left > 0; left--) await tab.keyboard.press("ArrowRight");
}

export async function serveStepdown(): Promise<Server> {
  const server = await context({});
  const { port } = await server.serve({ servedir: process.env.STEPDOWN_SITE, host: "127.0.0.1", port: 0 });
  return { url: `http://127.0.0.1:${port}/`, stop: () => server.dispose() };
}

/** Starts llvm-explorer's own server. Undefined where it is not installed. */
export async function serveExplorer(): Promise<Server | undefined> {
  const prefix = process.env.EXPLORER_PREFIX ?? "";
  const files = existsSync(prefix) ? readdirSync(prefix, { recursive: true, encoding: "utf8" }) : [];
  const module = files.find((file) => file.endsWith("-packages/llvm_explorer"));
  if (module === undefined) return undefined;
  const server = spawn("python3", ["-m", "llvm_explorer", "--no-browser", "--port=0"], {
    env: { ...process.env, PYTHONPATH: join(prefix, dirname(module)) },
    stdio: ["ignore", "pipe", "inherit"],
  });
  process.on("exit", () => server.kill());
  const [greeting] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  const url = /http:\S+/.exec(String(greeting))?.[0];
  return url === undefined ? undefined : { url, stop: () => server.kill() };
}
