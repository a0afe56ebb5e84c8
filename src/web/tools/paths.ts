import { join, resolve } from "node:path";

export const web = resolve(import.meta.dirname, "..");
export const repository = resolve(web, "../..");
export const target = resolve(repository, process.env.CARGO_TARGET_DIR ?? "target");
export const site = join(target, "playground");
