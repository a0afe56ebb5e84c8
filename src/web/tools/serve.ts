/** Serves the built playground on loopback. */

import { context } from "esbuild";
import { site } from "./paths.ts";

export async function serve(): Promise<void> {
  const server = await context({});
  const wanted = process.env.PORT ? { port: Number(process.env.PORT) } : {};
  const { port } = await server.serve({ servedir: site, host: "127.0.0.1", ...wanted });
  console.log(`Serving http://127.0.0.1:${port}/`);
}

if (process.argv[1] === import.meta.filename) await serve();
