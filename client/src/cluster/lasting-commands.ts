import * as vscode from "vscode";

/**
 * VS Code forgets a lens's arguments when it renews the lenses, and leaves one that is out of view as it was. A click
 * on that then fails. So each list of arguments gets a command of its own, which needs none.
 */
export class LastingCommands implements vscode.Disposable {
  private readonly byCall = new Map<string, { id: string; registration: vscode.Disposable }>();

  /** Gives the id of a command that runs `command` on `file` and `more`. */
  bind(command: string, file: vscode.Uri, ...more: unknown[]): string {
    const call = JSON.stringify([command, file.toString(), more]);
    const known = this.byCall.get(call);
    if (known) return known.id;
    const id = `_kubevela.lens${this.byCall.size}`;
    const registration = vscode.commands.registerCommand(id, () =>
      vscode.commands.executeCommand(command, file, ...more),
    );
    this.byCall.set(call, { id, registration });
    return id;
  }

  dispose(): void {
    for (const { registration } of this.byCall.values()) registration.dispose();
  }
}
