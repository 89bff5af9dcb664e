// A host with a copy of the site, to which a test uploads new versions, and which it can take away.

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { context } from "esbuild";

/** The scripts that a page may fetch long after it has loaded. */
export const ON_DEMAND = ["course.js", "graph-layout.js", "graph.js", "lesson-reader.js", "worker-loader.js", "worker.js"];
export const EXAMPLE = "examples/softmax.mlir";

export type Host = Awaited<ReturnType<typeof startHost>>;

export async function startHost(root: string) {
  const [served, built] = [`${root}/served/some/path`, `${root}/built`];
  cpSync("dist", served, { recursive: true });
  const server = await context({});
  const { port } = await server.serve({ servedir: `${root}/served`, host: "127.0.0.1", port: 0 });
  return {
    address: `http://127.0.0.1:${port}/some/path/`,

    /** The version shows its name in the title and in an example, and each script of `ON_DEMAND` tells `listen` that it runs. */
    upload(version: string, { except }: { except?: string } = {}) {
      cpSync("dist", built, { recursive: true });
      const edit = (file: string, change: (text: string) => string) =>
        writeFileSync(`${built}/${file}`, change(readFileSync(`${built}/${file}`, "utf8")));
      edit("index.html", (text) => text.replace("<title>", `<title>${version} `));
      edit(EXAMPLE, (text) => `// ${version}\n${text}`);
      for (const file of ON_DEMAND) {
        edit(file, (text) => `${text}\n;new BroadcastChannel("scripts").postMessage("${version} ${file}");`);
      }
      execFileSync("npm", ["run", "--silent", "offline"], { env: { ...process.env, TRUNK_STAGING_DIR: built } });
      cpSync(built, served, { recursive: true, filter: (path) => path !== `${built}/${except}` });
    },

    stop: () => server.dispose(),

    async remove() {
      await server.dispose();
      rmSync(root, { recursive: true });
    },
  };
}

/** These run in a page, so each stands by itself. */
export const inPage = {
  isControlled: () => navigator.serviceWorker.controller !== null,

  askToTidy: () => navigator.serviceWorker.controller?.postMessage(null),

  /** The service worker's notes on which page has which version. */
  pins: async () => {
    const { scope } = await navigator.serviceWorker.ready;
    return (await (await caches.open(`stepdown ${scope} pins`)).keys()).map(({ url }) => url);
  },

  builds: async () => (await caches.keys()).filter((name) => name.includes(" build ")),

  /** Has the browser look for a new version now. Gives how its worker has ended, if there is one. */
  update: async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const worker = registration.installing ?? registration.waiting;
    const { active } = registration;
    while (worker && !/activated|redundant/.test(worker.state)) {
      await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
      // Work for the old worker, just as it is being stopped, must not hold up the new one.
      for (let delay = 0; worker.state === "installed" && delay < 40; delay += 2) {
        setTimeout(() => active?.postMessage(null), delay);
      }
    }
    return worker?.state;
  },

  /** From now on, notes which uploaded scripts run in any tab. */
  listen: () => {
    const heard: string[] = [];
    const channel = new BroadcastChannel("scripts");
    channel.onmessage = ({ data }) => heard.push(data);
    Object.assign(window, { heard, channel });
  },

  heard: () => [...new Set(Reflect.get(window, "heard") as string[])].sort(),
};
