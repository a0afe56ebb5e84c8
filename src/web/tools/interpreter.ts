/** Compiles the crate to WebAssembly. */

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import binaryen from "binaryen";
import { repository, target } from "./paths.ts";

const TRIPLE = "wasm32-unknown-unknown";
export const FEATURES = [
  "--locked",
  "--no-default-features",
  "--features=web",
  `--target=${TRIPLE}`,
];

export function buildInterpreter(profile: string): Uint8Array {
  const words = ["rustc", "--lib", "--crate-type=cdylib", `--profile=${profile}`, ...FEATURES];
  execFileSync("cargo", [...words, "--target-dir", target], { cwd: repository, stdio: "inherit" });
  return pruned(readFileSync(join(target, TRIPLE, profile, "saddlepoint.wasm")));
}

/** Some dependencies export thousands of bindings that the worker never calls. */
function pruned(bytes: Uint8Array): Uint8Array {
  const module = binaryen.readBinary(bytes);
  const { BulkMemory, BulkMemoryOpt, NontrappingFPToInt, SignExt } = binaryen.Features;
  module.setFeatures(BulkMemory | BulkMemoryOpt | NontrappingFPToInt | SignExt);
  for (let place = module.getNumExports() - 1; place >= 0; place--) {
    const { name } = binaryen.getExportInfo(module.getExportByIndex(place));
    if (name !== "serve" && name !== "memory") module.removeExport(name);
  }
  // The last two only merge equal functions and number locals by use, which saves 1% once packed.
  module.runPasses([
    "remove-unused-module-elements",
    "duplicate-function-elimination",
    "reorder-locals",
  ]);
  return module.emitBinary();
}
