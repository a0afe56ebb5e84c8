/**
 * Builds the playground into `target/playground`.
 *
 * `--serve` then serves it on loopback, and `--quick` leaves the interpreter unoptimised.
 */

import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { gzipAsync } from "@gfx/zopfli";
import { build } from "esbuild";
import { buildInterpreter } from "./interpreter.ts";
import { licences } from "./licences.ts";
import { repository, site, web } from "./paths.ts";
import { serve } from "./serve.ts";

/** A first visit downloads all of the page. */
const MOST_BYTES = 3e6;

const { values: flags } = parseArgs({
  options: { serve: { type: "boolean" }, quick: { type: "boolean" } },
});

function examples(): Record<string, string> {
  const folder = join(repository, "examples");
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const paths = entries.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(
    paths
      .filter((path) => /\.(game|csv)$/.test(path))
      .map((path) => [relative(folder, path).replaceAll(sep, "/"), readFileSync(path, "utf8")]),
  );
}

const page = (name: string) => join(web, "page", name);
const interpreter = buildInterpreter(flags.quick ? "quick" : "web");
mkdirSync(site, { recursive: true });
// Zopfli takes seconds, and makes the file a twentieth smaller than zlib does.
const packed = flags.quick
  ? gzipSync(interpreter)
  : await gzipAsync(interpreter, { numiterations: 1 });
writeFileSync(join(site, "interpreter.bin"), packed);
const { metafile } = await build({
  entryPoints: ["main.ts", "worker.ts", "style.css"].map(page),
  outdir: site,
  absWorkingDir: web,
  bundle: true,
  minify: true,
  metafile: true,
  format: "esm",
  target: ["chrome111", "firefox121", "safari16.4"],
  define: { EXAMPLES: JSON.stringify(examples()) },
});
for (const name of ["index.html", "icon.svg"]) copyFileSync(page(name), join(site, name));
writeFileSync(join(site, "licences.txt"), licences(Object.keys(metafile.inputs)));
const sent = (name: string) => gzipSync(readFileSync(join(site, name))).length;
const bytes = readdirSync(site).reduce((total, name) => total + sent(name), 0);
console.log(`Built ${site}: ${(bytes / 1e6).toFixed(2)} MB compressed`);
if (!flags.quick && bytes > MOST_BYTES) throw new Error("The playground is too large.");
if (flags.serve) await serve();
