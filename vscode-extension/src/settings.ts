import * as vscode from "vscode";

export const SECTION = "coherence";
const OWN = ["serverPath", "pythonPath"];
const RESTRICTED = [...OWN, "model"];

/** What the user has set, without the default, which would override the project's coherence.toml. */
export function chosen(name: string): unknown {
  const settings = vscode.workspace.getConfiguration(SECTION);
  const levels = settings.inspect(name);
  if (!vscode.workspace.isTrusted && RESTRICTED.includes(name)) {
    return levels?.globalValue;
  }
  return (levels?.workspaceValue ?? levels?.globalValue) === undefined ? undefined : settings.get(name);
}

export function chosenText(name: string): string | undefined {
  const value = chosen(name);
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function serverSettings(): Record<string, unknown> {
  const all = vscode.workspace.getConfiguration().get<object>(SECTION, {});
  const names = Object.keys(all).filter((name) => !OWN.includes(name) && chosen(name) !== undefined);
  return Object.fromEntries(names.map((name) => [name, chosen(name)]));
}
