/** Starts `saddle lsp` when a `.game` file is opened. */

import { type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

export async function activate(context: ExtensionContext): Promise<void> {
  const command = workspace.getConfiguration("saddle").get("path", "saddle");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "saddle" }));
  const client = new LanguageClient("Saddle", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
    context.subscriptions.push(client);
  } catch {
    void window.showErrorMessage(`Cannot run "${command} lsp". Install Saddle or set saddle.path.`);
  }
}
