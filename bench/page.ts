// The part that measures the page beside llvm-explorer. Both lower the first example with the same four passes.

import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { Browser, Page } from "@playwright/test";
import { type Sight, launch, moveCursorAfter, newTab, serveExplorer, serveStepdown, timeAct, timeNavigation } from "./browser";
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

/** How a user works one of the two sites. */
interface Site {
  editor: string;
  /** The milliseconds until the first result is painted. */
  visit(tab: Page): Promise<number>;
  /** What shows once the function has that name. */
  renamed(name: string): Sight;
  /** Makes the site run after each edit, if it does not do so by itself. */
  runOnEdits?(tab: Page): Promise<void>;
}

function stepdown(url: string): Site {
  const everyStage = `section[aria-label^="Stage "]:not(.collapsed)`;
  return {
    editor: "Input module",
    visit: (tab) => timeNavigation(tab, url, [everyStage, LOWERED]),
    renamed: (name) => [everyStage, name],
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
    renamed: (name) => [output, name],
    runOnEdits: (tab) =>
      tab.getByRole("button", { name: "Compile", exact: true }).evaluate((compile: HTMLElement) => {
        addEventListener("input", () => setTimeout(() => compile.click()), true);
      }),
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
    yield race("Navigation to first result, cold", median(ours.visits), peer && median(peer.visits), 5);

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
    await this.site.runOnEdits?.(tab);
    return async () => {
      const done = this.edits.length;
      // An edit ends with a frame, so after a fixed rest every key would fall at the same point between two frames.
      await tab.waitForTimeout(REST_MS + (FRAME_MS * done) / EDITS);
      const renamed = this.site.renamed(`${FUNCTION}${"x".repeat(done + 1)}(`);
      this.edits.push((await timeAct(tab, () => tab.keyboard.press("x", HELD), renamed)).fromInput);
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
    target: { wanted: `at most ${size(MAX_BYTES)}; no graph, lesson or example`, met: ours <= MAX_BYTES && early.length === 0 },
  };
}

async function gzippedBytes(urls: string[]): Promise<number> {
  const files = await Promise.all(urls.map(async (url) => promisify(gzip)(await (await fetch(url)).arrayBuffer())));
  return files.reduce((sum, file) => sum + file.length, 0);
}
