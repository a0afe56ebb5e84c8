/** The files that programs can load. They are kept in this browser, and sent nowhere. */

import { del, entries, set } from "idb-keyval";
import { byId, make, notify } from "./dom.ts";
import { drafts } from "./drafts.ts";
import { exampleFiles } from "./examples.ts";
import type { Files } from "./protocol.ts";

const MOST_BYTES = 64 << 20;

export class Shelf {
  #own: Files = new Map();
  #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** A program is read as it was last edited. */
  get files(): Files {
    const files = new Map([...exampleFiles, ...this.#own]);
    for (const name of [...this.#own.keys()].filter((name) => name.endsWith(".game"))) {
      const edited = drafts().find((draft) => draft.name === name);
      if (edited) files.set(name, new Blob([edited.source]));
    }
    return files;
  }

  async restore(): Promise<void> {
    try {
      this.#own = new Map(await entries<string, Blob>());
    } catch {
      // Without storage the shelf starts empty.
    }
    this.#draw();
  }

  async add(file: File, name: string): Promise<void> {
    if (file.size > MOST_BYTES) throw new Error(`${file.name} is larger than 64 MB.`);
    // A `File` cannot be read any more once it changes on the disk.
    const copy = new Blob([await file.arrayBuffer()]);
    this.#own.set(name, copy);
    this.#draw();
    try {
      await set(name, copy);
    } catch {
      notify(`This browser cannot keep ${name} after a reload.`);
    }
  }

  #remove(name: string): void {
    this.#own.delete(name);
    del(name).catch(() => notify(`${name} will be back after a reload.`));
    this.#draw();
    this.#onChange();
  }

  #draw(): void {
    const chip = (name: string) => {
      const onclick = () => this.#remove(name);
      return make("li", {}, name, make("button", { ariaLabel: `Remove ${name}`, onclick }, "×"));
    };
    byId("shelf", HTMLElement).replaceChildren(...[...this.#own.keys()].map(chip));
  }
}
