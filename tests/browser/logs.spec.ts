import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { type Playground, expect, expectAccessible, linkTo, moduleNamed, test } from "./playground";

const MODULE = `func.func @main(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = tosa.add %x, %y : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = tosa.exp %0 : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}`;

/** Stages 0 to 6. Stage 2 changes nothing, and Stepdown has neither the last pass nor its dialect. */
const PASSES = [
  "symbol-dce",
  "func.func(tosa-to-linalg)",
  "sccp",
  "linalg-fuse-elementwise-ops",
  "one-shot-bufferize{bufferize-function-boundaries}",
  "convert-linalg-to-parallel-loops",
  "convert-arith-to-emitc",
];

/** What mlir-opt prints on its standard error. */
function logOf(passes: string[], ...flags: string[]) {
  const pipeline = `--pass-pipeline=builtin.module(${passes.join(",")})`;
  const all = [pipeline, "--mlir-print-ir-after-all", "--mlir-disable-threading", ...flags];
  const { error, stderr } = spawnSync("mlir-opt-22", all, { input: MODULE, encoding: "utf8" });
  test.skip(error !== undefined && !process.env.CI, "mlir-opt-22 is not installed");
  expect(error).toBeUndefined();
  return stderr;
}

/** The log, with each of its dumps rewritten. */
const rewritten = (log: string, rewrite: (dump: string, stage: number) => string) =>
  log.split(/(?=^\/\/ -----\/\/ IR Dump)/m).map(rewrite).join("");

function saved(name: string, text: string) {
  const path = test.info().outputPath(name);
  writeFileSync(path, text);
  return path;
}

async function choose(app: Playground, button: string, path: string) {
  const [chooser] = await Promise.all([app.page.waitForEvent("filechooser"), app.button(button).click()]);
  await chooser.setFiles(path);
}

/** As from a file manager. A script cannot make a folder to drop. */
async function drop({ page }: Playground, path: string) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 500, data });
  }
}

async function openLog(app: Playground, source: string) {
  await app.open(linkTo({ source, pipeline: "--from-log" }));
  await expect(app.stage(0)).toContainText("func.func @main");
}

async function goTo(app: Playground, stage: number) {
  await app.button(`Go to ${stage}, `).click();
  return app.stage(stage);
}

test("a pasted log becomes a column for each dump, and Undo takes it back", async ({ app, page }) => {
  const log = logOf(PASSES);
  await app.open();
  await app.lower("mine");
  const pipeline = await app.pipeline.inputValue();
  await app.paste(log);
  await expect(app.pipeline).toHaveValue("--from-log");
  await expect(page.getByText("This is a compiler’s log")).toBeVisible();
  await expect(app.stages).toHaveCount(PASSES.length);
  await expect(app.stage(0).getByRole("heading")).toContainText("symbol-dce");
  await expect(app.stage(0)).toContainText("tosa.add");
  await expect(app.stage(1)).toContainText("linalg.generic");
  await expect(app.stage(2)).toHaveClass(/collapsed/);
  await expectAccessible(page, ".pipeline", ".strip", ".columns");

  await app.button("Undo").click();
  await app.expectModule("mine");
  await expect(app.pipeline).toHaveValue(pipeline);
});

test("a module that is opened or pasted after a log gets the pipeline back", async ({ app }) => {
  const path = saved("compile.log", logOf(PASSES));
  await app.open(linkTo({ source: moduleNamed("mine"), pipeline: "tosa-to-linalg" }));
  const ways = {
    opened: () => choose(app, "Open a file", saved("opened.mlir", moduleNamed("opened"))),
    pasted: () => app.paste(moduleNamed("pasted")),
  };
  for (const [name, replace] of Object.entries(ways)) {
    await drop(app, path);
    await expect(app.pipeline).toHaveValue("--from-log");
    await expect(app.stages).toHaveCount(PASSES.length);
    await replace();
    await app.expectModule(name);
    await expect(app.pipeline).toHaveValue("tosa-to-linalg");
  }
});

test("a folder of dumps is chosen or dropped, and has its true order", async ({ app, page }) => {
  const [folder, other] = [test.info().outputPath("dumps"), test.info().outputPath("other")];
  logOf(PASSES, `--mlir-print-ir-tree-dir=${folder}`);
  await app.open();
  for (const open of [() => choose(app, "Open a folder of dumps", folder), () => drop(app, folder)]) {
    await app.lower("mine");
    await open();
    await expect(app.pipeline).toHaveValue("--from-log");
    const chips = page.getByRole("navigation", { name: "Passes" }).getByRole("button");
    await expect(chips).toContainText(["symbol-dce", "tosa-to-linalg", "sccp", "linalg-fuse", "one-shot", "parallel", "emitc"]);
  }
  mkdirSync(other);
  writeFileSync(`${other}/model.mlir`, MODULE);
  await drop(app, other);
  await expect(page.getByRole("alert")).toContainText("other has no dumps");
  await expect(app.stages).toHaveCount(PASSES.length);
});

test("a dump that failed shows its error and its IR", async ({ app, page }) => {
  await openLog(app, logOf(["symbol-dce", "one-shot-bufferize", "cse"]));
  await expect(app.stage(1).locator(".badge")).toHaveText("failed");
  await expect(app.stage(1).locator(".diagnostic.error")).toContainText("op was not bufferized");
  await expect(app.stage(1).getByRole("group", { name: "IR" })).toContainText("tosa.exp");
  await expect(page.getByText("Pass 1 failed")).toBeVisible();
  await expect(app.button("Reduce")).toBeDisabled();
});

test("a dump that stays text says why, and is coloured, searched and diffed", async ({ app, page }) => {
  await openLog(app, logOf(PASSES));
  const column = await goTo(app, 6);
  await expect(column.locator(".diagnostic.remark")).toContainText(/stays text.*emitc/);
  await expect(column.locator(".line .dialect-scalar").first()).toBeVisible();

  await app.button("Search stage 6").click();
  await page.keyboard.type("EMITC.CONSTANT");
  await expect(column.locator(".found")).toContainText("value = 1");
  await expect(column.locator(".column-search")).toContainText("1 of 3");
  await page.keyboard.press("Enter");
  await expect(column.locator(".found")).toContainText("value = 4");
  await page.keyboard.type("x");
  await expect(column.locator(".column-search")).toContainText("Not found");
  await expect(column.locator(".found")).toHaveCount(0);

  await page.getByRole("checkbox", { name: "Changes" }).check();
  await expect(column.locator(`[data-change="added"], [data-change="changed"]`).filter({ hasText: "emitc.add" })).toHaveCount(1);
});

test("what needs a pipeline is not offered for a log", async ({ app, page }) => {
  await openLog(app, logOf(PASSES));
  for (const name of ["Builder", "Presets", "Format", "Rules of", "Fix: "]) await expect(app.button(name)).toHaveCount(0);
  await expect(app.button("Reduce")).toHaveAttribute("title", /a log has only/);
  await app.button("Export").click();
  await expect(page.getByRole("list", { name: "Export" }).getByRole("button")).toHaveText([/Copy as an embed/, /Print a hand-out/]);
});

test("Check names the pass with a planted fault, and the dump that it stepped over", async ({ app, page }) => {
  const plant = (dump: string, stage: number) => (stage >= 4 ? dump.replace("arith.addf", "arith.subf") : dump);
  await openLog(app, rewritten(logOf(PASSES), plant));
  await app.button("Check").first().click();
  const outcome = page.getByRole("region", { name: "Check" }).getByRole("status");
  await expect(outcome).toContainText("Pass 4, one-shot-bufferize, changes the result");
  await expect(outcome).toContainText("Stepped over convert-arith-to-emitc (stage 6)");
  await expect(app.stage(2)).toHaveClass(/collapsed/);
});

test("Continue from here takes a dump into the editor, and Undo brings the log back", async ({ app }) => {
  await openLog(app, logOf(PASSES));
  await app.button("Continue from here: make stage 1 the input").click();
  await expect(app.pipeline).toHaveValue("");
  await expect(app.editor).toContainText("linalg.generic");
  await expect(app.editor).not.toContainText("IR Dump");
  await app.button("Undo").click();
  await expect(app.pipeline).toHaveValue("--from-log");
  await expect(app.stages).toHaveCount(PASSES.length);
});

test("a log comes back after a reload, and is shared by a link", async ({ app, page }) => {
  const log = `Compiling modèle ✓\n${logOf(PASSES)}`;
  await app.open();
  await choose(app, "Open a file", saved("compile.log", log));
  await expect(app.stages).toHaveCount(PASSES.length);
  await page.reload();
  await expect(app.stages).toHaveCount(PASSES.length);
  expect(await app.source()).toBe(log);

  await goTo(app, 4);
  const link = await app.share();
  await page.goto("about:blank");
  await app.open(link);
  await expect(app.stage(4)).toHaveClass(/selected/);
  await expect(app.stage(4)).toContainText("memref<4xf32");
});

test("of 200 dumps in a large CI log, only those near the screen are read", async ({ app, page }) => {
  const chain = Array.from({ length: 600 }, (_, at) => `    %v${at + 1} = tosa.abs %v${at} : (tensor<4xf32>) -> tensor<4xf32>`);
  const dump = (stage: number) => [
    `\x1b[1m// -----// IR Dump After Pass (pass-${stage}) //----- //\x1b[0m`,
    "module {",
    `  func.func @after${stage}(%v0: tensor<4xf32>) -> tensor<4xf32> {`,
    ...chain,
    "    return %v600 : tensor<4xf32>",
    "  }",
    "}",
    "",
  ];
  const lines = Array.from({ length: 200 }, (_, stage) => dump(stage)).flat();
  const log = lines.map((line) => `2026-03-01T09:30:00.1234567Z ${line}\r\n`).join("");
  expect(log.length).toBeGreaterThan(8 << 20);
  await app.open();
  await choose(app, "Open a file", saved("ci.log", log));
  await expect(app.stage(1)).toContainText("@after1(");
  await expect(app.stages).toHaveCount(200);
  const strip = page.getByRole("navigation", { name: "Passes" });
  expect(await strip.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBeLessThanOrEqual(1);

  await page.getByRole("combobox", { name: "Go to a dump" }).selectOption({ index: 150 });
  await expect(app.stage(150)).toContainText("@after150(");
  await expect(app.stage(150).locator(".op-counts")).toContainText("tosa 600");
  expect(await app.stages.filter({ has: page.locator(".line") }).count()).toBeLessThan(12);
  await expectAccessible(page, ".strip");
  await expect(page.getByText("Saving…")).toBeHidden();
});
