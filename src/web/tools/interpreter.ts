/** Compiles the crate to WebAssembly. */

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import binaryen from "binaryen";
import { repository, target } from "./paths.ts";

const TRIPLE = "wasm32-unknown-unknown";
const HEADER_BYTES = 8;
const CUSTOM = 0;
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
  return withoutCustomSections(module.emitBinary());
}

/** Those bindings are described in a custom section, which no pass of Binaryen removes. */
function withoutCustomSections(bytes: Uint8Array): Uint8Array {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const kept = [bytes.subarray(0, HEADER_BYTES)];
  for (let start = HEADER_BYTES; start < bytes.length; ) {
    // A section has one byte for its kind, and then its size in LEB128.
    let [end, size] = [start + 1, 0];
    for (let shift = 0, byte = 128; byte >= 128; shift += 7) {
      byte = view.getUint8(end++);
      size |= (byte & 127) << shift;
    }
    if (bytes[start] !== CUSTOM) kept.push(bytes.subarray(start, end + size));
    start = end + size;
  }
  return Buffer.concat(kept);
}
