// The part that measures the page on the elided BERT: the worker's run, and the main thread's longest task.

import { writeFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import type { Browser, Page } from "@playwright/test";
import { type Sight, launch, moveCursorAfter, newTab, serveStepdown, timeAct, timeNavigation } from "./browser";
import { costs, mlirOpt, save } from "./commands";
import { PIPELINE, TO_LLVM, elidedBert } from "./inputs";
import { type Row, atMost, duration, median, race } from "./table";

const RUNS = 9;
const REST_MS = 400;
const KEY_MS = 120;
const MAX_TASK_MS = 50;
/** Every pass has run, and the last has a column. */
const FINISHED: Sight = [`.columns[aria-busy="false"]`, "cse"];

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** In microseconds, by the clock and on the processor. */
  dur?: number;
  tdur?: number;
  args: { name?: string };
}

export async function* bert(): AsyncIterable<Row> {
  const [browser, server] = [await launch(), await serveStepdown()];
  try {
    const source = elidedBert();
    const tab = await newTab(browser);
    const link = deflateSync(JSON.stringify({ source, pipeline: PIPELINE })).toString("base64url");
    await timeNavigation(tab, `${server.url}#v1.${link}`, FINISHED);
    await tab.getByRole("textbox", { name: "Input module" }).focus();
    await moveCursorAfter(tab, source, "@main");

    const runs = [];
    for (let run = 0; run < RUNS; run++) {
      await tab.waitForTimeout(REST_MS);
      runs.push((await timeAct(tab, () => tab.keyboard.press("x"), FINISHED)).fromPost);
    }
    await expectNoFailure(tab);
    await tab.waitForTimeout(REST_MS);
    const peer = mlirOpt(save("input", source), PIPELINE);
    const peerMs = peer && costs(peer)[0].ms;
    yield race("wasm, elided BERT, every stage recorded; the peer is native", median(runs), peerMs, 1);

    yield await longestTask(browser, tab, "typing", type);
    await expectNoFailure(tab);
    yield await longestTask(browser, tab, "scrolling", scroll);
    yield await longestTask(browser, tab, "lowering to LLVM", lowerToLlvm);
    yield await longestTask(browser, tab, "reading one layer", readOneLayer);
    yield await longestTask(browser, tab, "comparing costs", compareCosts);
  } finally {
    await browser.close();
    await server.stop();
  }
}

/** A run that fails is quick, and must not pass for a fast one. */
async function expectNoFailure(tab: Page) {
  await tab.locator(`${FINISHED[0]} section[aria-label$=": cse"] .listing`).waitFor({ state: "attached" });
}

/** Renames the function. Then breaks the module and mends it, which empties and refills every column. */
async function type(tab: Page) {
  await tab.keyboard.type("_with_a_longer_name", { delay: KEY_MS });
  for (const key of ["!", "Backspace", "!", "Backspace", "!", "Backspace"]) {
    await tab.keyboard.press(key);
    await tab.waitForTimeout(2 * REST_MS);
  }
}

/** Runs the longest preset, and goes to its last column. */
async function lowerToLlvm(tab: Page) {
  await tab.getByRole("textbox", { name: "Pass pipeline" }).fill(TO_LLVM);
  await tab.locator(`${FINISHED[0]} section[aria-label$=": reconcile-unrealized-casts"]`).waitFor({ state: "attached" });
  await tab.locator(`nav[aria-label="Passes"] button`).last().click();
  await tab.waitForTimeout(2 * REST_MS);
}

/** Rests after each, so that the trace has all that it sets off. */
async function inTurn(tab: Page, ...acts: (() => Promise<unknown>)[]) {
  for (const act of acts) {
    await act();
    await tab.waitForTimeout(4 * REST_MS);
  }
}

/** Picks a matrix product from the outline, follows it with Focus to its last column, and searches that. */
async function readOneLayer(tab: Page) {
  const click = (selector: string) => () => tab.locator(selector).last().click();
  const enter = (text: string) => () => tab.keyboard.type(`${text}\n`, { delay: KEY_MS });
  await inTurn(
    tab,
    click('button[aria-label="Outline"]'),
    click('[aria-label="Filter layers"]'),
    enter("matmul"),
    click('label:has-text("Focus")'),
    click('nav[aria-label="Passes"] button'),
    click('button[aria-label^="Search stage"]'),
    enter("llvm.fmul"),
  );
}

/** Opens Overview, pins the run, and compares it with one that has no fusion. */
async function compareCosts(tab: Page) {
  await inTurn(
    tab,
    () => tab.locator('button:text-is("Overview")').click(),
    () => tab.locator('.pipeline button:has-text("Pin")').click(),
    () => tab.locator("#pipeline").fill(TO_LLVM.replace("linalg-fuse-elementwise-ops,", "")),
    () => tab.locator('table[aria-label="Differences in cost"]').waitFor(),
  );
}

/** Turns the wheel down the editor, down a stage, across the columns and down the last. */
async function scroll(tab: Page) {
  const { width, height } = tab.viewportSize() ?? { width: 0, height: 0 };
  for (const [across, deltaX, deltaY] of [
    [0.15, 0, 400],
    [0.85, 0, 400],
    [0.85, 200, 0],
    [0.85, 0, 400],
  ] as const) {
    await tab.mouse.move(across * width, height / 2);
    for (let turn = 0; turn < 20; turn++) {
      await tab.mouse.wheel(deltaX, deltaY);
      await tab.waitForTimeout(30);
    }
    await tab.waitForTimeout(REST_MS);
  }
}

async function longestTask(browser: Browser, tab: Page, doing: string, act: typeof type): Promise<Row> {
  await browser.startTracing(tab, { categories: ["devtools.timeline", "disabled-by-default-devtools.timeline"] });
  await act(tab);
  const trace = await browser.stopTracing();
  writeFileSync(`target/bench/${doing}.json`, trace);

  const events: TraceEvent[] = JSON.parse(trace.toString()).traceEvents;
  const thread = ({ pid, tid }: TraceEvent) => `${pid}/${tid}`;
  const mainThreads = new Set(events.filter((event) => event.args.name === "CrRendererMain").map(thread));
  const tasks = events.filter((event) => event.name === "RunTask" && mainThreads.has(thread(event)));
  if (tasks.length === 0) throw new Error("the trace has no task of the main thread");
  const longest = (clock: "dur" | "tdur") => tasks.reduce((most, task) => Math.max(most, task[clock] ?? 0), 0) / 1000;
  return {
    measure: `Longest main-thread task, ${doing}, elided BERT`,
    ours: `${duration(longest("dur"))} (${duration(longest("tdur"))} of CPU)`,
    target: atMost(longest("dur"), MAX_TASK_MS),
  };
}
