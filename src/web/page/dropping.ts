/** Files come in by a drop anywhere on the page, or through the button. */

import { byId } from "./dom.ts";

export function onFiles(receive: (files: File[]) => void): void {
  const picker = byId("picker", HTMLInputElement);
  byId("add", HTMLElement).onclick = () => picker.click();
  picker.onchange = () => {
    receive([...(picker.files ?? [])]);
    picker.value = "";
  };
  const handle = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // The editor would otherwise paste the file's text.
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") receive([...event.dataTransfer.files]);
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, handle, { capture: true });
  }
}
