/**
 * VS Code forgets a lens's arguments when it renews the lenses, and leaves one that is out of view as it was. A click
 * on that then fails. So each call gets a command of its own, which needs no arguments.
 */
import * as vscode from "vscode";

const byCall = new Map<string, { id: string; registration: vscode.Disposable }>();

export const lensCommands = new vscode.Disposable(() => {
  for (const { registration } of byCall.values()) registration.dispose();
  byCall.clear();
});

/** Arguments should be names rather than places, or each edit would leave a command behind. */
export function registerLenses(
  languages: readonly string[],
  provide: (document: vscode.TextDocument) => Promise<vscode.CodeLens[]>,
  onDidChangeCodeLenses: vscode.Event<void>,
): vscode.Disposable {
  return vscode.languages.registerCodeLensProvider(languages, {
    provideCodeLenses: async (document) => (await provide(document)).map(lasting),
    onDidChangeCodeLenses,
  });
}

export function lasting(lens: vscode.CodeLens): vscode.CodeLens {
  if (!lens.command?.command) return lens;
  const { command, arguments: given = [], ...look } = lens.command;
  return new vscode.CodeLens(lens.range, { ...look, command: commandFor(command, given) });
}

function commandFor(command: string, given: readonly unknown[]): string {
  // A Uri's own JSON changes with what it has cached.
  const call = JSON.stringify([
    command,
    given.map((each) => (each instanceof vscode.Uri ? each.toString() : each)),
  ]);
  const known = byCall.get(call);
  if (known) return known.id;
  const id = `_kubevela.lens${byCall.size}`;
  const run = (): Thenable<unknown> => vscode.commands.executeCommand(command, ...given);
  byCall.set(call, { id, registration: vscode.commands.registerCommand(id, run) });
  return id;
}
