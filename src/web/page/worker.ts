/** Runs the interpreter off the page's thread. The other half of its calls is `bridge.rs`. */

import type { Files, Order, Reply } from "./protocol.ts";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

interface Exports {
  memory: WebAssembly.Memory;
  serve(size: number): void;
}

let exports: Exports;
let files: Files;
let saved: Files;
let held = new Uint8Array();
let value: unknown;

/** Addresses above 2 GB arrive as negative numbers. */
const bytes = (start: number, size: number) =>
  new Uint8Array(exports.memory.buffer, start >>> 0, size);
const text = (start: number, size: number) => new TextDecoder().decode(bytes(start, size));

const worker = {
  now: () => performance.now(),
  take: (target: number) => bytes(target, held.length).set(held),
  open(name: number, nameSize: number): number {
    const file = files.get(text(name, nameSize));
    if (!file) return -1;
    held = new Uint8Array(new FileReaderSync().readAsArrayBuffer(file));
    return held.length;
  },
  save(name: number, nameSize: number, contents: number, size: number): void {
    saved.set(text(name, nameSize), new Blob([bytes(contents, size)]));
  },
  reply(json: number, size: number): void {
    value = JSON.parse(text(json, size));
  },
};

/** Some dependencies import a clock and random numbers, for work that Saddle never asks of them. */
function imports(module: WebAssembly.Module): WebAssembly.Imports {
  const all: WebAssembly.Imports = {};
  for (const { module: owner, name } of WebAssembly.Module.imports(module)) {
    const refuse = () => {
      throw new Error(`${name} is not available`);
    };
    all[owner] = { ...all[owner], [name]: refuse };
  }
  return { ...all, worker };
}

function answer(order: Order): Reply {
  try {
    exports ??= new WebAssembly.Instance(order.module, imports(order.module))
      .exports as unknown as Exports;
    files = order.files;
    saved = new Map();
    // A lone surrogate would be written as an escape that is not valid in Rust's strings.
    const wellFormed = (_: string, item: unknown) =>
      typeof item === "string" ? item.toWellFormed() : item;
    held = new TextEncoder().encode(JSON.stringify(order.request, wellFormed));
    exports.serve(held.length);
    return { value, saved };
  } catch (failure) {
    return { crash: String(failure) };
  }
}

self.onmessage = (event: MessageEvent<Order>) => postMessage(answer(event.data));
