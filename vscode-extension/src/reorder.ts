// The commands that reorder the paragraph at the cursor, at once or after a look at the diff.
import * as vscode from "vscode";
import { CodeAction, CodeActionRequest, LanguageClient, TextEdit } from "vscode-languageclient/node";

const SCHEME = "coherence-preview";

export class Reorderer implements vscode.Disposable {
  private readonly previews = new Map<string, string>();
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => this.previews.get(uri.query),
  });

  async reorder(client: LanguageClient, editor: vscode.TextEditor, preview: boolean): Promise<void> {
    const actions = await client.sendRequest(CodeActionRequest.type, {
      textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(editor.document),
      range: client.code2ProtocolConverter.asRange(editor.selection),
      context: { diagnostics: [] },
    });
    const action = actions?.find((offered) => offered.title.startsWith("Reorder paragraph"));
    const command = (action as CodeAction | undefined)?.command;
    if (!command) {
      void vscode.window.showInformationMessage("Put the cursor in a paragraph of two or more sentences.");
      return;
    }
    const target = command.arguments?.[0] as object;
    if (preview) {
      const edits = await vscode.commands.executeCommand<TextEdit[] | null>(command.command, { ...target, preview });
      if (!edits || !(await this.confirm(client, editor.document, edits))) {
        return;
      }
    }
    // The server makes the edit, after checking that the paragraph is still the same.
    await vscode.commands.executeCommand(command.command, target);
  }

  private async confirm(client: LanguageClient, document: vscode.TextDocument, edits: TextEdit[]): Promise<boolean> {
    let text = document.getText();
    for (const edit of [...edits].reverse()) {
      const { start, end } = client.protocol2CodeConverter.asRange(edit.range);
      text = text.slice(0, document.offsetAt(start)) + edit.newText + text.slice(document.offsetAt(end));
    }
    const uri = vscode.Uri.from({ scheme: SCHEME, path: document.uri.path, query: String(Date.now()) });
    this.previews.set(uri.query, text);
    await vscode.commands.executeCommand("vscode.diff", document.uri, uri, "Reordered paragraph", { preview: false });
    const answer = await vscode.window.showInformationMessage("Apply this order?", "Apply", "Discard");
    await vscode.window.showTextDocument(document);
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    await vscode.window.tabGroups.close(
      tabs.filter(({ input }) => input instanceof vscode.TabInputTextDiff && input.modified.query === uri.query),
    );
    this.previews.delete(uri.query);
    return answer === "Apply";
  }

  dispose(): void {
    this.provider.dispose();
  }
}
