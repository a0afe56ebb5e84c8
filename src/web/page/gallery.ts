/** The dialog that opens an example or one of the user's programs. */

import { byId, make } from "./dom.ts";
import { type Draft, discard, drafts } from "./drafts.ts";
import { audiences } from "./examples.ts";
import type { Program } from "./protocol.ts";

export function showGallery(open: (program: Program) => void): void {
  const dialog = byId("gallery", HTMLDialogElement);
  const card = (program: Program, title: string, about: string) => {
    const onclick = () => {
      dialog.close();
      open(program);
    };
    const words = [make("strong", {}, title), make("span", {}, about)];
    return make("li", {}, make("button", { className: "card", onclick }, ...words));
  };
  const own = (draft: Draft) => {
    const when = new Date(draft.changed).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const item = card(draft, draft.name, when);
    const onclick = () => {
      if (!confirm(`Delete your ${draft.name} of ${when}?`)) return;
      discard(draft);
      item.previousElementSibling?.querySelector("button")?.focus();
      item.remove();
    };
    item.append(make("button", { ariaLabel: `Delete ${draft.name}`, onclick }, "×"));
    return item;
  };
  const group = (title: string, items: HTMLElement[]) =>
    make("section", {}, make("h3", {}, title), make("ul", {}, ...items));
  const blank = card({ name: "untitled.game", source: "" }, "New program", "An empty page");
  byId("groups", HTMLElement).replaceChildren(
    group("Your programs", [blank, ...drafts().map(own)]),
    ...Object.entries(audiences).map(([audience, examples]) =>
      group(
        audience,
        examples.map((example) => card(example, example.title, example.about)),
      ),
    ),
  );
  dialog.showModal();
}
