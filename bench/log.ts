// The part that measures how soon the page shows a large log.

import { writeFileSync } from "node:fs";
import { type Sight, launch, newTab, serveStepdown, timeAct } from "./browser";
import { chain } from "./inputs";
import { type Row, duration, median, size } from "./table";

const DUMPS = 200;
/** They make a dump of about 1 MB. It is all ops: weights would be far fewer lines, and quicker. */
const BLOCKS = 1_180;
const RUNS = 3;
const MAX_MS = 5_000;
const PATH = "target/bench/large.log";
/** The first two columns that are not narrow. */
const FIRST_COLUMNS: Sight = [`.columns > :nth-child(-n + 2 of :not(.collapsed))`, "func.func @dump"];

export async function* log(): AsyncIterable<Row> {
  const dump = (index: number) => `// -----// IR Dump After Pass${index} (pass-${index}) //----- //\n${chain(BLOCKS, `dump${index}`)}\n`;
  const text = Array.from({ length: DUMPS }, (_, index) => dump(index)).join("");
  writeFileSync(PATH, text);
  const [browser, server] = [await launch(), await serveStepdown()];
  try {
    const times = [];
    for (let run = 0; run < RUNS; run++) {
      const tab = await newTab(browser);
      await tab.goto(server.url);
      await tab.locator(".listing .line").first().waitFor();
      const open = async () => {
        const [chooser] = await Promise.all([tab.waitForEvent("filechooser"), tab.getByRole("button", { name: "Open a file" }).click()]);
        await chooser.setFiles(PATH);
      };
      times.push((await timeAct(tab, open, FIRST_COLUMNS)).fromInput);
      await tab.close();
    }
    yield {
      measure: `Page, a log of ${DUMPS} dumps and ${size(text.length)}, to its first columns`,
      ours: duration(median(times)),
      target: `at most ${duration(MAX_MS)}`,
      met: median(times) <= MAX_MS,
    };
  } finally {
    await browser.close();
    await server.stop();
  }
}
