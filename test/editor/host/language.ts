import assert from "node:assert/strict";
import * as vscode from "vscode";
import { discardEverything, eventually, open, rangeOf, replace } from "./editing";

suite("language features", () => {
  teardown(discardEverything);

  test("an evaluation error comes and goes while typing in a CUE file", () =>
    checkError("greeter.cue", "replicas: parameter.copies", 'replicas: 1 & "one"'));

  test("a syntax error comes and goes while typing in a CUE file", () =>
    checkError("greeter.cue", "copies:   *2 | int", "copies: *2 | ) int"));

  test("an evaluation error comes and goes while typing in a YAML definition", () =>
    checkError("paused.yaml", "paused: parameter.enabled", "paused: true & 1"));

  test("hover describes a parameter in a CUE file", () =>
    checkHover("greeter.cue", "greeting]", /What visitors are told/));

  test("hover describes a parameter in a YAML definition", () =>
    checkHover("paused.yaml", "enabled", /Whether rollouts are held back/));

  test("hover describes a property of an Application", () =>
    checkHover("app.yaml", "greeting", /What visitors are told/));

  test("completion offers parameters in a template", () =>
    checkCompletion("greeter.cue", "parameter.copies", "parameter.", ["copies", "greeting"]));

  test("completion offers the missing properties of an Application", () =>
    checkCompletion("app.yaml", "greeting: welcome", "greeting: welcome\n        co", ["copies"]));
});

async function checkError(file: string, good: string, bad: string) {
  const document = await open(file);
  const errorLines = () =>
    vscode.languages
      .getDiagnostics(document.uri)
      .filter(({ severity }) => severity === vscode.DiagnosticSeverity.Error)
      .map(({ range }) => range.start.line);

  await replace(document, good, bad);
  await eventually(() => assert.deepEqual(errorLines(), [rangeOf(document, bad).start.line]));
  await replace(document, bad, good);
  await eventually(() => assert.deepEqual(errorLines(), []));
}

async function checkHover(file: string, word: string, expected: RegExp) {
  const document = await open(file);
  await eventually(async () => {
    const hovers = await vscode.commands.executeCommand<vscode.Hover[]>(
      "vscode.executeHoverProvider",
      document.uri,
      rangeOf(document, word).start.translate(0, 1),
    );
    const parts = hovers.flatMap(({ contents }) => contents as vscode.MarkdownString[]);
    assert.match(parts.map(({ value }) => value).join("\n"), expected);
  });
}

async function checkCompletion(file: string, before: string, typed: string, expected: string[]) {
  const document = await open(file);
  const start = document.offsetAt(rangeOf(document, before).start);
  await replace(document, before, typed);
  await eventually(async () => {
    const { items } = await vscode.commands.executeCommand<vscode.CompletionList>(
      "vscode.executeCompletionItemProvider",
      document.uri,
      document.positionAt(start + typed.length),
    );
    const labels = items
      .filter(({ kind }) => kind !== vscode.CompletionItemKind.Snippet)
      .map(({ label }) => (typeof label === "string" ? label : label.label));
    assert.deepEqual(labels.sort(), expected);
  });
}
