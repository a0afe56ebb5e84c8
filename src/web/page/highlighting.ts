/** Colours the editor's text with the shades that the interpreter finds. */

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";
import type { Engine } from "./engine.ts";

const repaint = StateEffect.define<DecorationSet>();

/** Until new shades arrive, the old ones move with the text. */
const shades = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, changes }) =>
    effects.find((effect) => effect.is(repaint))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function highlighting(engine: Engine): Extension {
  const plugin = ViewPlugin.define((view) => {
    let isAsking = false;
    async function paint(): Promise<void> {
      if (isAsking) return;
      const { doc } = view.state;
      isAsking = true;
      const answer = await engine.ask("shades", { source: doc.toString() }).catch(() => undefined);
      isAsking = false;
      if (view.state.doc !== doc) return paint();
      const marks = (answer?.value ?? []).map(([from, to, name]) =>
        Decoration.mark({ class: name }).range(from, to),
      );
      view.dispatch({ effects: repaint.of(Decoration.set(marks)) });
    }
    void paint();
    return { update: ({ docChanged }) => docChanged && void paint() };
  });
  return [shades, plugin];
}
