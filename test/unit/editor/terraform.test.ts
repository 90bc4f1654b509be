import assert from "node:assert/strict";
import path from "node:path";
import { compileFunction } from "node:vm";
import { buildSync } from "esbuild";

/** Runs "Fetch Terraform Modules" against a stand-in for VS Code, and gives the errors that it shows. */
async function errorsShownFor(failures: string[]): Promise<string[]> {
  const shown: string[] = [];
  let run = undefined as ((file: unknown) => Promise<void>) | undefined;
  class Uri {}
  const vscode = {
    Uri,
    ProgressLocation: {},
    workspace: { isTrusted: true },
    commands: { registerCommand: (_id: string, handler: typeof run) => (run = handler) },
    window: {
      withProgress: (_options: unknown, work: () => unknown) => work(),
      showErrorMessage: (message: string) => shown.push(message),
    },
  };
  const client = {
    code2ProtocolConverter: { asUri: () => "file:///bucket.cue" },
    sendRequest: async () => ({ fetched: 0, failures }),
  };

  const { outputFiles } = buildSync({
    entryPoints: [path.resolve(__dirname, "../../../client/src/terraform.ts")],
    bundle: true,
    platform: "node",
    external: ["vscode"],
    write: false,
  });
  const bundle = { exports: {} as { activateTerraform(context: unknown, client: unknown): void } };
  const load = (name: string): unknown => (name === "vscode" ? vscode : module.require(name));
  compileFunction(outputFiles[0].text, ["module", "require"])(bundle, load);

  bundle.exports.activateTerraform({ subscriptions: [] }, client);
  await run?.(new Uri());
  return shown;
}

suite("fetching Terraform modules in the editor", () => {
  test("a module's address does not become a link in the notification", async () =>
    assert.deepEqual(await errorsShownFor(["Could not clone [Retry](command:kubevela.apply)."]), [
      "Could not clone [Retry] (command:kubevela.apply).",
    ]));
});
