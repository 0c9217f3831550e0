// Find the server, or install the wheel that the extension carries.
import { execFile } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import which from "which";
import { chosenText } from "./settings";

export const run = promisify(execFile);

/** Relative entries are left out, and so is the working folder: they would let a workspace choose the program. */
async function onPath(name: string): Promise<string | undefined> {
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  const found = await Promise.all(folders.map((folder) => which(path.join(folder, name), { nothrow: true })));
  return found.find((file) => file !== null);
}

async function findPython(): Promise<string> {
  const configured = chosenText("pythonPath");
  const names = ["python3", "python", "python3.13", "python3.12", "python3.11", "py"];
  for (const python of configured ? [configured] : await Promise.all(names.map(onPath))) {
    const test = ["-I", "-c", "import sys; sys.exit(sys.version_info < (3, 11))"];
    if (python && (await run(python, test).then(Boolean, () => false))) {
      return python;
    }
  }
  throw new Error("Python 3.11 or later was not found. Install it, or set coherence.pythonPath");
}

export class Locator {
  private readonly environment: string;
  private readonly wheel: string;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.OutputChannel,
  ) {
    this.environment = path.join(context.globalStorageUri.fsPath, "server");
    this.wheel = fs.readdirSync(context.asAbsolutePath("dist")).find((file) => file.endsWith(".whl")) ?? "";
  }

  private get installed(): string {
    return path.join(this.environment, process.platform === "win32" ? "Scripts/coherence-ls.exe" : "bin/coherence-ls");
  }

  /** Written last, and named for the wheel: an install that was cut off or is out of date has none. */
  private get receipt(): string {
    return path.join(this.environment, `${this.wheel}.installed`);
  }

  async find(): Promise<string | undefined> {
    const configured = chosenText("serverPath");
    if (configured) {
      const base = (vscode.workspace.isTrusted && vscode.workspace.workspaceFolders?.[0]?.uri.fsPath) || this.environment;
      const found = path.basename(configured) === configured
        ? await onPath(configured)
        : await which(path.resolve(base, configured), { nothrow: true });
      if (!found) {
        throw new Error(`coherence.serverPath names ${configured}, which is not a program`);
      }
      return found;
    }
    return (await onPath("coherence-ls")) ?? (fs.existsSync(this.receipt) ? this.installed : undefined);
  }

  async offerToInstall(): Promise<string | undefined> {
    const question = "coherence-ls needs its server. Install it into an environment of its own (about 1.3 GB)?";
    if (!(await vscode.window.showInformationMessage(question, "Install"))) {
      return undefined;
    }
    const options = { location: vscode.ProgressLocation.Notification, title: "coherence-ls" };
    await vscode.window.withProgress(options, (progress) => this.install(progress));
    return this.installed;
  }

  private async install(progress: vscode.Progress<{ message: string }>): Promise<void> {
    const python = await findPython();
    const [script, wheel] = ["install.py", this.wheel].map((file) => this.context.asAbsolutePath(`dist/${file}`));
    fs.mkdirSync(this.environment, { recursive: true });
    const installing = run(python, ["-I", script ?? "", this.environment, wheel ?? ""], { cwd: this.environment });
    let last = "";
    installing.child.stderr?.on("data", (data: string) => {
      this.log.append(data);
      last = data.trim().split("\n").at(-1) || last;
      progress.report({ message: last });
    });
    await installing.catch(() => {
      throw new Error(`the server could not be installed: ${last}`);
    });
    fs.writeFileSync(this.receipt, "");
  }
}
