/** Gathers the licences of all that the playground is made of, which must go with each copy. */

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { FEATURES } from "./interpreter.ts";
import { repository, web } from "./paths.ts";

interface Metadata {
  packages: { manifest_path: string }[];
}

function crateFolders(): string[] {
  const flags = FEATURES.map((flag) => flag.replace("--target", "--filter-platform"));
  const options = { cwd: repository, encoding: "utf8", maxBuffer: 1 << 26 } as const;
  const json = execFileSync("cargo", ["metadata", "--format-version=1", ...flags], options);
  return (JSON.parse(json) as Metadata).packages.map((crate) => dirname(crate.manifest_path));
}

/** `bundled` lists the files that went into the page. */
export function licences(bundled: string[]): string {
  const packages = bundled.flatMap(
    (file) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
  );
  const owners = new Map<string, string[]>();
  for (const folder of new Set([...crateFolders(), ...packages.map((path) => join(web, path))])) {
    for (const file of readdirSync(folder, { withFileTypes: true })) {
      if (!file.isFile() || !/^(licen[cs]e|copying)/i.test(file.name)) continue;
      const text = readFileSync(join(folder, file.name), "utf8");
      const owner = folder === repository ? "Saddle" : basename(folder);
      owners.set(text, [...(owners.get(text) ?? []), owner]);
    }
  }
  return [...owners].map(([text, names]) => `== ${names.join(", ")} ==\n\n${text}`).join("\n");
}
