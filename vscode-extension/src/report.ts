import * as vscode from "vscode";
import { run } from "./server";
import { chosenText } from "./settings";

const SUFFIXES: Record<string, string> = { markdown: ".md", mdx: ".mdx", latex: ".tex", restructuredtext: ".rst" };

/** Show the flow report of a document as it stands in the editor, saved or not. */
export async function openReport(server: string, document: vscode.TextDocument): Promise<void> {
  const name = document.isUntitled ? document.fileName + (SUFFIXES[document.languageId] ?? ".txt") : document.fileName;
  // Without --model, the project's own settings file could name one.
  const model = chosenText("model") ?? (vscode.workspace.isTrusted ? undefined : "default");
  const flags = { "stdin-filename": name, model, device: chosenText("device"), sensitivity: chosenText("sensitivity") };
  const options = Object.entries(flags).flatMap(([flag, value]) => (value ? [`--${flag}=${value}`] : []));
  const cwd = vscode.workspace.isTrusted ? vscode.workspace.getWorkspaceFolder(document.uri)?.uri.fsPath : undefined;
  const making = run(server, ["report", "-", "--output=-", ...options], { cwd, maxBuffer: Infinity });
  making.child.stdin?.on("error", () => undefined).end(document.getText());
  const progress = { location: vscode.ProgressLocation.Window, title: "Making the flow report" };
  const { stdout } = await vscode.window.withProgress(progress, () => making);
  vscode.window.createWebviewPanel("coherence.report", "Flow report", vscode.ViewColumn.Beside).webview.html = stdout;
}
