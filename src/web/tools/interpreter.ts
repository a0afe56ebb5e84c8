/** Compiles the crate to WebAssembly. */

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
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
  return readFileSync(join(target, TRIPLE, profile, "saddlepoint.wasm"));
}
