// The limits in wasm, whose stack and memory are smaller than a process's. core/tests/limits.rs has more kinds of input.

import type { Page } from "@playwright/test";
import { expect as expectSoon, linkTo, moduleNamed, test } from "./playground";

const expect = expectSoon.configure({ timeout: 90_000 });

const T = "tensor<4xf32>";
const TO_BRANCHES = `tosa-to-linalg,tosa-to-arith,canonicalize,cse,
  one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops},convert-linalg-to-loops,convert-scf-to-cf`;

const lines = (count: number, line: (n: number) => string) => Array.from({ length: count }, (_, n) => line(n)).join("\n");
const nest = (open: string, core: string, close: string, depth: number) => open.repeat(depth) + core + close.repeat(depth);
// A search by role takes seconds among a thousand columns.
const region = (page: Page, name: string) => page.locator(`section[aria-label="${name}"]`);
const check = (page: Page) => page.getByRole("button", { name: "Check", exact: true }).click();
const ran = (page: Page, passes: string) => expect(page.locator("[role=status]", { hasText: `${passes} ran` })).toBeAttached();

const chain = (length: number) => `func.func @f(%0: i32) -> i32 {
${lines(length, (n) => `%${n + 1} = arith.muli %${n}, %${n} : i32`)}
return %${length} : i32 }`;

/** Every kind of nesting. What is at the bottom of the loops counts their levels too. */
const nested = (depth: number) => `func.func @f(%v0: ${T}, %n: index) -> (${T}, index) {
%a = affine.apply affine_map<(i)[j] -> (i${" + j + i".repeat(depth / 2)})>(%n)[%n] loc(${nest('callsite("a" at ', '"b"', ")", depth)})
${lines(depth, (n) => `%r${n} = scf.for %i${n} = %a to %n step %n iter_args(%v${n + 1} = %v${n}) -> ${T} {`)}
%r${depth} = tosa.abs %v${depth} : (${T}) -> ${T}
${lines(depth, (n) => `scf.yield %r${depth - n} : ${T} }`)}
return %r0, %a : ${T}, index }
func.func private @g(${nest("tuple<", "i1", ">", depth)}) attributes {my.a = ${nest("{a = ", "1", "}", depth)}}`;

/** Selects the first op, and opens the inspector, the diffs and the graph. */
async function useViews(page: Page, op: string) {
  const layout = (name: string) => page.locator('[aria-label="View"] button', { hasText: name }).click();
  await page.keyboard.press("j");
  await expect(region(page, "Inspector").locator("h2")).toContainText(op);
  await layout("Compare");
  await expect(region(page, "Compare").locator(".line").first()).toBeVisible();
  await layout("Graph");
  await expect(region(page, "Graph").locator(".graph-node").first()).toBeAttached();
}

test("nesting just below the limit goes through the passes and the views", async ({ app, page }) => {
  await app.open(linkTo({ source: nested(250), pipeline: TO_BRANCHES }));
  await ran(page, "7 passes");
  await useViews(page, "affine.apply");
  await check(page);
  await expect(region(page, "Check")).toContainText(/same result|cannot run/);
});

test("Check runs regions that nest just below its own limit, and refuses deeper ones by name", async ({ app, page }) => {
  const conditionals = (depth: number) => `func.func @f(%x: f32) -> f32 { %true = arith.constant true
    ${lines(depth, (n) => `%r${n} = scf.if %true -> f32 {`)}
    %r${depth} = arith.negf %x : f32
    ${lines(depth, (n) => `scf.yield %r${depth - n} : f32 } else { scf.yield %x : f32 }`)}
    return %r0 : f32 }`;
  for (const [depth, verdict] of [[125, "same result"], [130, "limit of 128"]] as const) {
    await app.open(linkTo({ source: conditionals(depth), pipeline: "convert-scf-to-cf" }));
    await ran(page, "1 pass");
    await check(page);
    await expect(page.getByText(verdict).first()).toBeVisible();
  }
});

test("a chain of 100,000 ops goes through the passes and the views", async ({ app, page }) => {
  await app.open(linkTo({ source: chain(100_000), pipeline: "canonicalize,cse" }));
  await ran(page, "2 passes");
  await useViews(page, "arith.muli");
});

test("a pipeline of 1,000 passes keeps every stage", async ({ app, page }) => {
  const pipeline = "tosa-attach-target{level=none},tosa-attach-target,".repeat(500);
  await app.open(linkTo({ source: chain(100), pipeline }));
  await ran(page, "1000 passes");
  await useViews(page, "arith.muli");
});

test("a splat of 2^40 elements is lowered and shown, and Check refuses it", async ({ app, page }) => {
  const type = "tensor<1048576x1048576xf32>";
  const source = `func.func @f() -> ${type} {
    %0 = "tosa.const"() <{values = dense<2.0> : ${type}}> : () -> ${type}
    %1 = tosa.exp %0 : (${type}) -> ${type}
    return %1 : ${type} }`;
  await app.open(linkTo({ source, pipeline: TO_BRANCHES }));
  await ran(page, "7 passes");
  await check(page);
  await expect(page.getByText("limit of 134217728 elements").first()).toBeVisible();
  await useViews(page, "tosa.const");
});

test("Check ends an endless loop", async ({ app, page }) => {
  const source = `func.func @f() -> tensor<i1> {
    %true = "tosa.const"() <{values = dense<true> : tensor<i1>}> : () -> tensor<i1>
    %r = tosa.while_loop (%a = %true) : (tensor<i1>) -> tensor<i1> { tosa.yield %a : tensor<i1> }
    do { ^bb0(%a: tensor<i1>): tosa.yield %a : tensor<i1> }
    return %r : tensor<i1> }`;
  await app.open(linkTo({ source, pipeline: "cse" }));
  await check(page);
  await expect(page.getByText("its loop seems endless").first()).toBeVisible();
});

test("input past a limit is refused by name, and the page goes on", async ({ app, page }) => {
  const doubling = `#a0 = 1\n${lines(60, (n) => `#a${n + 1} = [#a${n}, #a${n}]`)}`;
  for (const [source, pipeline, limit] of [
    [nested(1000), "cse", "limit of 256 levels"],
    [doubling, "cse", "limit of 512 MiB"],
    [moduleNamed("f"), "cse,".repeat(1001), "limit of 1000 passes"],
  ]) {
    await app.open(linkTo({ source, pipeline }));
    await expect(page.getByText(limit).first()).toBeVisible();
  }
  await app.pipeline.fill("tosa-to-linalg");
  await app.lower("after");
});

interface Sent {
  worker?: Worker;
  run?: Uint8Array;
  asks: Uint8Array[];
}

test("a thousand edits do not grow the worker's memory", async ({ app, page, context }) => {
  // Nothing outside the worker can see its memory, so its loader is made to keep what it instantiates.
  await context.route("**/worker-loader.js*", async (route) => {
    const loader = await (await route.fetch()).text();
    const spy = `const instantiate = WebAssembly.instantiateStreaming;
      WebAssembly.instantiateStreaming = async (...given) => (self.wasm = await instantiate(...given));`;
    await route.fulfill({ contentType: "text/javascript", body: spy + loader });
  });
  // A thousand keys would take minutes, so the edits are the page's own requests, sent again with other sources.
  await page.addInitScript(() => {
    const post = Reflect.get(Worker.prototype, "postMessage") as (message: unknown, transfer: unknown) => void;
    const sent: Sent = { asks: [] };
    Object.assign(window, { sent });
    Worker.prototype.postMessage = function ([request, source]: Uint8Array[], transfer: unknown) {
      if (source.length > 0) Object.assign(sent, { worker: this, run: request });
      else sent.asks.push(request);
      post.call(this, [request, source], transfer);
    };
  });
  await app.open(linkTo({ source: moduleNamed("f"), pipeline: TO_BRANCHES }));
  await ran(page, "7 passes");
  await page.keyboard.press("j");
  await expect(page.getByRole("region", { name: "Inspector" })).toBeVisible();

  const memoryAfter = async (first: number, edits: number) => {
    const sources = Array.from({ length: edits }, (_, n) => moduleNamed(`f${first + n}_${"x".repeat(2000)}`));
    await page.evaluate(async (sources) => {
      const { worker, run, asks } = Reflect.get(window, "sent") as Required<Sent>;
      // A message starts with its kind, and a request goes on with its id. The page ignores replies to the id 0.
      const ANSWER = 6;
      const unheeded = ([kind, , ...rest]: Uint8Array) => Uint8Array.of(kind, 0, ...rest);
      const questions = [asks[0], asks[asks.length - 1]].map(unheeded);
      for (const source of sources) {
        worker.postMessage([unheeded(run), new TextEncoder().encode(source)]);
        for (const question of questions) worker.postMessage([question, new Uint8Array()]);
      }
      await new Promise<void>((resolve) => {
        let awaited = sources.length * questions.length;
        worker.addEventListener("message", ({ data }: MessageEvent<Uint8Array>) => {
          if (data[0] === ANSWER && --awaited === 0) resolve();
        });
      });
    }, sources);
    return page.workers()[0].evaluate<number>("wasm.instance.exports.memory.buffer.byteLength");
  };
  const warm = await memoryAfter(0, 100);
  expect((await memoryAfter(100, 1000)) - warm).toBeLessThan(1 << 20);
});
