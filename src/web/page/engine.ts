/** The page's handle on one worker, which is replaced whenever it is stopped or crashes. */

import type { Answer, Files, Order, Reply, Requests } from "./protocol.ts";

export class Stopped extends Error {}

/** The file is compressed already, since not every static host compresses WebAssembly. */
async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch("interpreter.bin");
  if (!response.ok || !response.body) throw new Error(`status ${response.status}`);
  const code = response.body.pipeThrough(new DecompressionStream("gzip"));
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(code, { headers }));
}

const compiled = compile().catch((failure: unknown) => {
  throw new Error(`The interpreter could not be loaded (${failure}). Reload the page.`);
});

function crashed(cause: string): Error {
  return new Error(`The run needed more memory or stack than this browser gives (${cause}).`);
}

export class Engine {
  #worker: Worker | undefined;
  #waiting: { resolve(answer: Answer<never>): void; reject(failure: Error): void }[] = [];
  #files: () => Files;

  constructor(files: () => Files) {
    this.#files = files;
    this.#worker = this.#start();
  }

  get isBusy(): boolean {
    return this.#waiting.length > 0;
  }

  /** Requests are answered in the order in which they were made. */
  ask<K extends keyof Requests>(kind: K, fields: Requests[K][0]): Promise<Answer<Requests[K][1]>> {
    this.#worker ??= this.#start();
    const worker = this.#worker;
    const request = { kind, ...fields };
    compiled.then(
      (module) => worker.postMessage({ module, files: this.#files(), request } satisfies Order),
      (failure: Error) => this.#end(failure),
    );
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** Ends the work in hand at once. An idle worker keeps its session. */
  stop(): void {
    if (this.isBusy) this.#end(new Stopped("Stopped."));
  }

  #start(): Worker {
    const worker = new Worker("worker.js");
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (worker !== this.#worker) return;
      if ("crash" in data) this.#end(crashed(data.crash));
      else this.#waiting.shift()?.resolve(data as Answer<never>);
    };
    worker.onerror = () => {
      if (worker === this.#worker) this.#end(new Error("The interpreter could not be started."));
    };
    return worker;
  }

  #end(failure: Error): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { reject } of this.#waiting.splice(0)) reject(failure);
  }
}
