// Serves the built site as a static host would: plain files, under a sub-path, on a free loopback port.

import { context } from "esbuild";

export default async function serve() {
  const server = await context({});
  const { port } = await server.serve({ servedir: ".", host: "127.0.0.1", port: 0 });
  process.env.SITE = `http://127.0.0.1:${port}/dist/`;
  return () => server.dispose();
}
