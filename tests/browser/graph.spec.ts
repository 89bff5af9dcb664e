import type { Page } from "@playwright/test";
import { example, expect, expectAccessible, linkTo, moduleNamed, test } from "./playground";

const graph = (page: Page) => page.getByRole("region", { name: "Graph" });
const node = (page: Page, name: string | RegExp) => graph(page).getByRole("button", { name });
const choose = (page: Page, name: string, label: string) =>
  graph(page).getByRole("combobox", { name }).selectOption({ label });
const graphOf = (source: string, pipeline = "") => linkTo({ source, pipeline, view: { layout: "graph" } });

test("the graph is fetched when it is opened, follows the selection, and is restored by a link", async ({ app, page }) => {
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  await app.open();
  await expect(app.stage(1)).toContainText("@dense_layer");
  expect(fetched.filter((url) => url.includes("/graph"))).toEqual([]);

  await app.button("Graph").click();
  await node(page, "tosa.matmul").click();
  expect(fetched.filter((url) => url.includes("/graph.js"))).toHaveLength(1);
  await expect(node(page, "tosa.matmul")).toHaveAttribute("aria-pressed", "true");
  await expect(graph(page).getByText("1x4x3xf32")).toBeVisible();
  await expect(node(page, "tosa.const")).toHaveCount(0);
  await graph(page).getByLabel("Constants").check();
  await expect(node(page, "tosa.const")).toHaveCount(2);

  await choose(page, "Stage", "2 tosa-to-linalg");
  await expect(node(page, "linalg.batch_matmul")).toHaveAccessibleDescription(/Related/);
  await expect(node(page, "linalg.generic, addf")).not.toHaveAccessibleDescription(/Related/);
  await expectAccessible(page, ".graph");

  const link = await app.share();
  await page.goto("about:blank");
  await app.open(link);
  await expect(node(page, "linalg.batch_matmul")).toHaveAccessibleDescription(/Related/);
});

test("keys walk along the edges, and the drawing pans and zooms", async ({ app, page }) => {
  await app.open(graphOf(example("dense_layer.mlir")));
  await expect(node(page, "tosa.add")).toBeVisible();
  await graph(page).getByLabel("Constants").focus();
  const walk = [
    ["Tab", "argument 0"],
    ["ArrowDown", "tosa.matmul"],
    ["ArrowUp", "argument 1"],
    ["ArrowLeft", "argument 0"],
    ["End", "result 0"],
    ["ArrowUp", "tosa.clamp"],
  ];
  for (const [key, name] of walk) {
    await page.keyboard.press(key);
    await expect(node(page, name)).toBeFocused();
  }
  const box = async () => (await node(page, "tosa.clamp").locator(".box").boundingBox()) ?? { x: NaN, y: NaN, width: NaN };
  const fitted = await box();
  await page.keyboard.press("+");
  expect((await box()).width).toBeGreaterThan(fitted.width * 1.2);
  await node(page, "Fit the graph").click();
  expect((await box()).width).toBeCloseTo(fitted.width, 0);
  await page.mouse.move(fitted.x - 100, fitted.y);
  await page.mouse.down();
  await page.mouse.move(fitted.x - 50, fitted.y);
  await page.mouse.up();
  expect((await box()).x).toBeCloseTo(fitted.x + 50, 0);
  await page.mouse.wheel(0, 300);
  await expect.poll(async () => (await box()).width).toBeLessThan(fitted.width * 0.8);
  await node(page, "tosa.clamp").press("Enter");
  await expect(node(page, "tosa.clamp")).toHaveAttribute("aria-pressed", "true");
});

test("names stay text, and a stage without a graph says why", async ({ app, page }) => {
  const name = '"<img src=x>"';
  const caller = `func.func @caller(%x: tensor<4xf32>) { call @${name}(%x) : (tensor<4xf32>) -> tensor<4xf32> return }`;
  await app.open(graphOf(`${moduleNamed(name)}\n${caller}`.replaceAll("4xf32", "*xf32"), "tosa-to-linalg"));
  await choose(page, "Function", "@caller");
  await expect(node(page, "func.call")).toContainText(name);
  await expect(graph(page).locator("img")).toHaveCount(0);
  await choose(page, "Stage", "1 tosa-to-linalg");
  await expect(graph(page)).toContainText("This pass failed");
});

test("a script that did not load can be tried again", async ({ app, page }) => {
  await page.route("**/graph.js*", (route) => route.abort(), { times: 1 });
  await app.open(graphOf(moduleNamed("f")));
  await expect(graph(page).getByRole("alert")).toContainText("did not load");
  await node(page, "Try again").click();
  await expect(node(page, "tosa.exp")).toBeVisible();
});

test("the thousand layers of a lowered BERT are drawn whole", async ({ app, page }) => {
  test.slow();
  const state = { source: example("torch_bert_12layer_narrow_elided.mlir"), pipeline: "tosa-to-linalg-named,tosa-to-linalg" };
  await app.open(linkTo({ ...state, view: { layout: "graph", stage: { pass: "tosa-to-linalg", occurrence: 0 } } }));
  const nodes = graph(page).locator(".graph-node");
  await expect(nodes.filter({ hasText: "linalg.generic" }).first()).toBeAttached({ timeout: 60_000 });
  await expect(graph(page).getByRole("status")).toHaveText(`${await nodes.count()} nodes`);
  await nodes.first().press("End");
  await expect(nodes.last()).toBeInViewport();
});

test("shortcuts work on a node, and the graph keeps its function", async ({ app, page }) => {
  await app.open(graphOf(`${moduleNamed("first")}\n${moduleNamed("second").replace("exp", "tanh")}`, "tosa-to-linalg"));
  await node(page, "tosa.exp").click();
  await expect(node(page, "tosa.exp")).toHaveAttribute("aria-pressed", "true");
  await choose(page, "Function", "@second");
  await node(page, "tosa.tanh").press("]");
  await expect(node(page, "linalg.generic, tanh")).toBeVisible();
  await page.keyboard.press("1");
  await expect(graph(page)).toHaveCount(0);
  await page.keyboard.press("3");
  await expect(node(page, "linalg.generic, tanh")).toBeVisible();
  const link = await app.share();
  await page.goto("about:blank");
  await app.open(link);
  await expect(node(page, "linalg.generic, tanh")).toBeVisible();

  await app.editor.getByText("return").first().click();
  // Or the card that explains `return` may cover the next function.
  await page.mouse.move(0, 0, { steps: 5 });
  await expect(node(page, "linalg.generic, exp")).toBeVisible();
  await app.editor.getByText("tosa.tanh").click();
  await node(page, "linalg.generic, tanh").press("Escape");
  await expect(page.getByRole("region", { name: "Inspector" })).toHaveCount(0);
  await choose(page, "Stage", "Input");
  await expect(node(page, "tosa.tanh")).toBeVisible();
});

test("no edge runs through the title of a region", async ({ app, page }) => {
  await app.open(graphOf(example("keras_while_f32.mlir"), "tosa-to-scf"));
  for (const [stage, op] of [["Input", "tosa.while_loop"], ["1 tosa-to-scf", "scf.while"]]) {
    await choose(page, "Stage", stage);
    await expect(node(page, op).first()).toBeAttached();
    await expect(page.locator(".graph-group text")).toHaveText(["loop condition", "loop body"]);
    const crossed = await page.locator(".graph-group text").evaluateAll((titles: SVGTextElement[]) => {
      const points = [...document.querySelectorAll<SVGPathElement>(".graph-edge path")].flatMap((path) =>
        Array.from({ length: path.getTotalLength() / 3 }, (_, step) => path.getPointAtLength(3 * step)),
      );
      const isCrossed = (box: DOMRect) =>
        points.some(({ x, y }) => x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height);
      return titles.filter((title) => isCrossed(title.getBBox())).map((title) => title.textContent);
    });
    expect(crossed).toEqual([]);
  }
});
