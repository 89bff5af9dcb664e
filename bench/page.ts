// The part that measures the page beside llvm-explorer. Both lower the first example with the same four passes.

import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { Browser, Page } from "@playwright/test";
import { launch, moveCursorAfter, newTab, serveExplorer, serveStepdown, timeAct, timeNavigation } from "./browser";
import { firstExample } from "./inputs";
import { NOT_MEASURED, type Row, median, race, size } from "./table";

const FIRST_PIPELINE = "builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith,tosa-to-tensor))";
const FUNCTION = "@dense_layer";
const LOWERED = "linalg.batch_matmul";
const VISITS = 7;
const EDITS = 31;
/** Lets what follows a result die down before the next edit. */
const REST_MS = 250;
const FRAME_MS = 1000 / 60;
/** As a finger does. Chromium holds back a worker's messages for a frame after a key comes up, as after it goes down. */
const HELD = { delay: 80 };
const MAX_BYTES = 2.5e6;
const ON_DEMAND = /graph|course|lesson|examples\//;

/** How a user works one of the two sites. Each method gives the milliseconds until the result is painted. */
interface Site {
  editor: string;
  visit(tab: Page): Promise<number>;
  /** Types a letter, after which the function has that name. It rests before the key that is timed. */
  rename(tab: Page, letter: string, name: string, restMs: number): Promise<number>;
}

function stepdown(url: string): Site {
  const everyStage = `section[aria-label^="Stage "]:not(.collapsed)`;
  return {
    editor: "Input module",
    visit: (tab) => timeNavigation(tab, url, [everyStage, LOWERED]),
    async rename(tab, letter, name, restMs) {
      await tab.waitForTimeout(restMs);
      return (await timeAct(tab, () => tab.keyboard.press(letter, HELD), [everyStage, name])).fromInput;
    },
  };
}

/** It runs only when asked to. The time that a user takes to ask is not counted. */
function explorer(url: string): Site {
  const [source, output] = [`[aria-label="Source code"]`, `[aria-label="MLIR output"]`];
  const options = {
    language: "mlir",
    target: "wasm32-unknown-emscripten",
    optimization: 2,
    llvmPipeline: null,
    analysisPipeline: "",
    mlirPipeline: FIRST_PIPELINE,
  };
  const shared = Buffer.from(JSON.stringify({ version: 1, source: firstExample(), options })).toString("base64url");
  return {
    editor: "Source code",
    async visit(tab) {
      const opened = await timeNavigation(tab, `${url}#llvm-explorer=${shared}`, [source, FUNCTION]);
      const compile = () => tab.getByRole("button", { name: "Compile", exact: true }).click();
      return opened + (await timeAct(tab, compile, [output, LOWERED])).fromInput;
    },
    async rename(tab, letter, name, restMs) {
      await tab.keyboard.press(letter);
      await tab.waitForTimeout(restMs);
      return (await timeAct(tab, () => tab.keyboard.press("ControlOrMeta+Enter", HELD), [output, name])).fromInput;
    },
  };
}

export async function* page(): AsyncIterable<Row> {
  const browser = await launch();
  const [ourServer, peerServer] = [await serveStepdown(), await serveExplorer()];
  try {
    const ours = new Visitor(browser, stepdown(ourServer.url));
    const peer = peerServer && new Visitor(browser, explorer(peerServer.url));

    for (let round = 0; round < VISITS; round++) {
      await ours.visit();
      await peer?.visit();
    }
    yield race("Navigation to first result, cold", median(ours.visits), peer && median(peer.visits), 8);

    const [ourEdit, peerEdit] = [await ours.editor(), await peer?.editor()];
    for (let round = 0; round < EDITS; round++) {
      await ourEdit();
      await peerEdit?.();
    }
    yield race("Edit to painted result, first example", median(ours.edits), peer && median(peer.edits), 2);
    yield await download(ours.fetched, peer?.fetched);
  } finally {
    await browser.close();
    await ourServer.stop();
    peerServer?.stop();
  }
}

class Visitor {
  readonly visits: number[] = [];
  readonly edits: number[] = [];
  /** What the latest visit requested up to its first result. */
  fetched: string[] = [];

  constructor(
    private readonly browser: Browser,
    private readonly site: Site,
  ) {}

  async visit() {
    await (await this.open()).close();
  }

  /** Opens a tab, and gives the function that times one more edit in it. */
  async editor(): Promise<() => Promise<void>> {
    const tab = await this.open();
    await tab.getByRole("textbox", { name: this.site.editor }).focus();
    await moveCursorAfter(tab, firstExample(), FUNCTION);
    return async () => {
      const done = this.edits.length;
      // An edit ends with a frame, so after a fixed rest every key would fall at the same point between two frames.
      const restMs = REST_MS + (FRAME_MS * done) / EDITS;
      this.edits.push(await this.site.rename(tab, "x", `${FUNCTION}${"x".repeat(done + 1)}(`, restMs));
    };
  }

  private async open(): Promise<Page> {
    const tab = await newTab(this.browser);
    const requested = new Set<string>();
    tab.context().on("request", (request) => requested.add(request.url()));
    this.visits.push(await this.site.visit(tab));
    this.fetched = [...requested].filter((url) => url.startsWith("http:"));
    return tab;
  }
}

async function download(ourUrls: string[], peerUrls?: string[]): Promise<Row> {
  const [ours, peer] = [await gzippedBytes(ourUrls), peerUrls && (await gzippedBytes(peerUrls))];
  const early = ourUrls.map((url) => new URL(url).pathname).filter((path) => ON_DEMAND.test(path));
  return {
    measure: "Fetched up to the first result, gzipped",
    ours: [size(ours), ...early].join(", with "),
    peer: peer === undefined ? NOT_MEASURED : size(peer),
    ratio: peer === undefined ? "" : `${(peer / ours).toFixed(0)}× as light`,
    target: `at most ${MAX_BYTES / 1e6} MB; no graph, lesson or example file`,
    met: ours <= MAX_BYTES && early.length === 0,
  };
}

async function gzippedBytes(urls: string[]): Promise<number> {
  const files = await Promise.all(urls.map(async (url) => promisify(gzip)(await (await fetch(url)).arrayBuffer())));
  return files.reduce((sum, file) => sum + file.length, 0);
}
