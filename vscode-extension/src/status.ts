import * as vscode from "vscode";

/** The status bar item: what the server is doing or, when it is idle, the findings in the active document. */
export class Status implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("coherence.status", vscode.StatusBarAlignment.Right);
  private readonly listeners: vscode.Disposable[];
  private activity: string | undefined;
  private running = false;

  constructor(private readonly documents: vscode.DocumentSelector) {
    this.item.name = "Coherence";
    const refresh = () => {
      this.refresh();
    };
    this.listeners = [vscode.languages.onDidChangeDiagnostics(refresh), vscode.window.onDidChangeActiveTextEditor(refresh)];
    this.refresh();
  }

  setRunning(running: boolean): void {
    this.running = running;
    this.setActivity(undefined);
  }

  setActivity(activity: string | undefined): void {
    this.activity = activity;
    this.refresh();
  }

  private refresh(): void {
    const document = vscode.window.activeTextEditor?.document;
    if (!document || !vscode.languages.match(this.documents, document)) {
      this.item.hide();
      return;
    }
    const count = vscode.languages.getDiagnostics(document.uri).filter((found) => found.source === "coherence-ls").length;
    [this.item.text, this.item.tooltip, this.item.command] = !this.running
      ? ["$(circle-slash) Flow: off", "Start coherence-ls", "coherence.restart"]
      : this.activity
        ? [`$(sync~spin) Flow: ${this.activity}`, "Show the log", "coherence.showLog"]
        : [`Flow: ${String(count)} finding${count === 1 ? "" : "s"}`, "Open the flow report", "coherence.report"];
    this.item.show();
  }

  dispose(): void {
    vscode.Disposable.from(this.item, ...this.listeners).dispose();
  }
}
