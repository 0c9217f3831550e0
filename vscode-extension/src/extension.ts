import * as vscode from "vscode";
import { DidChangeConfigurationNotification, LanguageClient, State } from "vscode-languageclient/node";
import { Reorderer } from "./reorder";
import { openReport } from "./report";
import { Locator } from "./server";
import { SECTION, serverSettings } from "./settings";
import { Status } from "./status";

const LANGUAGES = ["markdown", "mdx", "latex", "tex", "restructuredtext", "quarto", "rmd", "plaintext"];
// Other schemes are diff views, output and the like, which are not the writer's to edit.
const DOCUMENTS = ["file", "untitled"].flatMap((scheme) => LANGUAGES.map((language) => ({ scheme, language })));

let running: { client: LanguageClient; server: string } | undefined;

function createClient(server: string, log: vscode.LogOutputChannel, status: Status): LanguageClient {
  const client = new LanguageClient(
    "coherence-ls",
    "coherence-ls",
    { command: server, args: ["--stdio"] },
    {
      documentSelector: DOCUMENTS,
      outputChannel: log,
      initializationOptions: { trusted: vscode.workspace.isTrusted },
      middleware: {
        workspace: { configuration: (params) => params.items.map(serverSettings) },
        handleWorkDoneProgress: (token, value, next) => {
          const share = "percentage" in value && value.percentage ? ` ${String(value.percentage)}%` : "";
          status.setActivity(value.kind === "end" ? undefined : `${value.message ?? "Checking"}${share}`);
          if (value.kind === "end") {
            next(token, value); // lets the client forget the token; the status item has shown the rest
          }
        },
      },
    },
  );
  client.onDidChangeState(({ newState }) => {
    status.setRunning(newState === State.Running);
  });
  return client;
}

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("coherence-ls", { log: true });
  const status = new Status(DOCUMENTS);
  const locator = new Locator(context, log);
  const reorderer = new Reorderer();

  function complain(error: unknown): void {
    const message = error instanceof Error ? error.message : String(error);
    log.error(message);
    const reason = message.trim().split("\n").at(-1) ?? "";
    void vscode.window.showErrorMessage(`coherence-ls: ${reason.replaceAll("](", "] (")}`, "Show Log").then((wanted) => {
      if (wanted) {
        log.show();
      }
    });
  }

  // Restarts take turns, but none waits for the offer to install, which may never be answered.
  let restarting = Promise.resolve();
  function restart(): void {
    restarting = restarting
      .then(async () => {
        await deactivate();
        const server = await locator.find();
        if (server) {
          running = { client: createClient(server, log, status), server };
          await running.client.start();
        } else {
          locator.offerToInstall().then((installed) => {
            if (installed) {
              restart();
            }
          }, complain);
        }
      })
      .catch(complain);
  }

  function inEditor(name: string, act: (now: NonNullable<typeof running>, editor: vscode.TextEditor) => Promise<void>) {
    return vscode.commands.registerCommand(name, async () => {
      const editor = vscode.window.activeTextEditor;
      await restarting;
      if (!running) {
        restart();
      } else if (editor && vscode.languages.match(DOCUMENTS, editor.document)) {
        await act(running, editor).catch(complain);
      } else {
        void vscode.window.showInformationMessage("Open a document of prose first.");
      }
    });
  }

  context.subscriptions.push(
    log,
    status,
    reorderer,
    inEditor("coherence.reorder", ({ client }, editor) => reorderer.reorder(client, editor, false)),
    inEditor("coherence.previewReorder", ({ client }, editor) => reorderer.reorder(client, editor, true)),
    inEditor("coherence.report", ({ server }, editor) => openReport(server, editor.document)),
    vscode.commands.registerCommand("coherence.restart", restart),
    vscode.commands.registerCommand("coherence.showLog", () => {
      log.show();
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(`${SECTION}.serverPath`)) {
        restart();
      } else if (change.affectsConfiguration(SECTION)) {
        void running?.client.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
      }
    }),
  );
  restart();
}

export async function deactivate(): Promise<void> {
  const client = running?.client;
  running = undefined;
  if (client?.isRunning()) {
    await client.dispose();
  }
}
