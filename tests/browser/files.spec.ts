import { randomBytes } from "node:crypto";
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { type Playground, expect, moduleNamed, test } from "./playground";

const TOSA_FILE = "tests/binary/stateful.tosa";
const BYTECODE_FILE = "tests/binary/stateful.mlirbc";

function saved(name: string, contents: string | Buffer) {
  const path = test.info().outputPath(name);
  writeFileSync(path, contents);
  return path;
}

async function open(app: Playground, path: string) {
  const [chooser] = await Promise.all([app.page.waitForEvent("filechooser"), app.button("Open a file").click()]);
  await chooser.setFiles(path);
}

/** ResNet-18's widest convolution five times over: 94 MB of hex, in both of its spellings. */
function largeModel() {
  const [image, filter] = ["tensor<1x7x7x512xf32>", "tensor<512x3x3x512xf32>"];
  const hex = randomBytes(512 * 3 * 3 * 512 * 4).toString("hex");
  const weights = [`dense<"0x${hex}">`, "dense_resource<a>", `dense<"0x${hex}">`, "dense_resource<b>", `dense<"0x${hex}">`];
  const layers = weights.map(
    (values, at) => `  %w${at} = "tosa.const"() <{values = ${values} : ${filter}}> : () -> ${filter}
  %x${at + 1} = tosa.conv2d %x${at}, %w${at}, %zero, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>} : (${image}, ${filter}, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> ${image}`,
  );
  return `func.func @large(%x0: ${image}) -> ${image} {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
${layers.join("\n")}
  return %x5 : ${image}
}
{-# dialect_resources: { builtin: {
  a: "0x04000000${hex}",
  b: "0x04000000${hex}"
} } #-}`;
}

test("a chosen or dropped file opens beside the draft", async ({ app, page }) => {
  await app.open();
  await app.lower("mine");
  const text = `// RUN: mlir-opt %s --cse\n// é\n${moduleNamed("chosen")}`;
  await open(app, saved("chosen.mlir", `\ufeff${text.replaceAll("\n", "\r\n")}`));
  await app.expectModule("chosen");
  await expect(app.pipeline).toHaveValue(/cse/);
  expect(await app.source()).toBe(text);

  await app.drop("dropped.mlir", moduleNamed("dropped"));
  await app.expectModule("dropped");
  await page.reload();
  await app.expectModule("dropped");
  await app.button("Back to my draft").click();
  await app.expectModule("mine");
});

test("a file from Windows, a log or a mail gives the clean module", async ({ app }) => {
  await app.open();
  const wide = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");
  const ways: Record<string, (text: string) => string | Buffer> = {
    little: wide,
    big: (text) => wide(text).swap16(),
    coloured: (text) => text.replaceAll("func.func", "\x1b[1;35mfunc.func\x1b[0m"),
    logged: (text) => text.replace(/^/gm, "2026-03-01T09:30:00.1234567Z "),
    mailed: (text) => `<p>Run <code>mlir-opt --cse</code></p>\n<pre>\n${text.replaceAll("<", "&lt;")}\n</pre>`,
  };
  for (const [name, save] of Object.entries(ways)) {
    await open(app, saved(`${name}.txt`, save(moduleNamed(name))));
    await app.expectModule(name);
    expect((await app.source()).trimEnd()).toBe(moduleNamed(name));
  }
  await expect(app.pipeline).toHaveValue("--cse");
  await open(app, saved("old.mlir", Buffer.from(`// café\n${moduleNamed("western")}`, "latin1")));
  await app.expectModule("western");
});

test("a chosen .tosa file and dropped bytecode open as text", async ({ app }) => {
  await app.open();
  await app.lower("mine");
  await open(app, TOSA_FILE);
  await app.expectModule("main");
  expect(await app.source()).toContain("tosa.variable_write @total");

  await app.drop("dropped.mlirbc", readFileSync(BYTECODE_FILE));
  await app.expectModule("stateful");
  expect(await app.source()).toContain("tosa.variable_write @total");
  await app.button("Back to my draft").click();
  await app.expectModule("mine");
});

test("a file that is not a module's text is refused by name", async ({ app, page }) => {
  await app.open();
  await app.lower("mine");
  const huge = saved("huge.mlir", "");
  truncateSync(huge, (256 << 20) + 1);
  for (const [path, message] of [
    [huge, "huge.mlir is larger than the limit of 256 MiB"],
    [saved("a.mlirbc", Buffer.from("ML\xefR\x0d\0", "latin1")), /a\.mlirbc .* Your text is unchanged\./],
    [saved("cut.tosa", readFileSync(TOSA_FILE).subarray(0, 500)), "cut.tosa cannot be read: it is cut short or damaged"],
    [saved("my model.tflite", Buffer.from("\x1c\0\0\0TFL3")), "tosa-converter-for-tflite 'my model.tflite' --text"],
    [saved("a.out", Buffer.from("\x7fELF\x02\x01\x01\0")), "a.out is a binary file"],
    [saved("wide.mlir", Buffer.from("module {}", "utf16le")), "UTF-16 without a byte-order mark"],
    [saved("none.mlir", ""), "none.mlir is empty"],
  ] as const) {
    await open(app, path);
    await expect(page.getByRole("alert")).toContainText(message);
  }
  expect(await app.source()).toBe(moduleNamed("mine"));
});

test("a model of 94 MB opens with a progress bar, lowers, and can be edited", async ({ app, page }) => {
  await app.open();
  await app.lower("mine");
  await open(app, saved("large.mlir", largeModel()));
  await expect(page.getByRole("progressbar", { name: "large.mlir" })).toBeVisible();
  await expect(app.stage(1)).toContainText("linalg.conv_2d");
  await expect(page.getByRole("progressbar")).toBeHidden();
  await expect(app.editor).toContainText("…9437184 bytes…");
  await expect(page.getByText("Saving…")).toBeHidden();

  for (let column = 0; column < "func.func @large".length; column++) await page.keyboard.press("ArrowRight");
  await page.keyboard.type("st");
  await app.expectModule("largest");
  await page.reload();
  await app.expectModule("largest");
  await app.button("Back to my draft").click();
  await app.expectModule("mine");
});
