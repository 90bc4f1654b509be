import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import path from "node:path";
import { uriOf } from "../../server/src/host/disk";
import { folderWith, velaLs } from "../support/cli";
import { startServer } from "../support/lsp";
import { allMethods, ask } from "../support/requests";
import { application, definition, pod } from "../support/sources";

const wrongApplication = application("\n  components: [{name: a, type: pod, properties: {image: 1}}]");

suite("Input past a limit, in both shells", () => {
  const files = {
    "deep.cue": definition("trait", "deep", `patch: ${"{".repeat(50_000)}`),
    "deep.cases.yaml": `cases: ${"[".repeat(50_000)}`,
    "large.cue": `a:  1${" ".repeat(9 * 2 ** 20)}`,
  };

  test("the server answers each request on it, edits nothing, and goes on with other files", async () => {
    const root = folderWith({ "pod.cue": pod });
    const server = await startServer({ root });
    try {
      for (const [name, text] of Object.entries(files)) {
        const uri = uriOf(path.join(root, name));
        await server.open(uri, text);
        assert.deepEqual(
          (await server.diagnostics(uri)).map(({ code }) => code),
          ["too-complex"],
        );
        for (const method of allMethods) {
          const answer = await ask(server, method, { uri, text: text.slice(0, 1000), offsets: [900] });
          assert.doesNotMatch(JSON.stringify(answer), /vela-ls failed here/);
          if (method === "textDocument/formatting") assert.deepEqual(answer ?? [], []);
        }
      }
      const uri = uriOf(path.join(root, "app.yaml"));
      await server.open(uri, wrongApplication);
      assert.equal((await server.diagnostics(uri))[0].code, "invalid-property");
      assert.deepEqual(server.loggedErrors, []);
    } finally {
      await server.stop();
    }
  });

  test("the command names each such file, and checks the others", () => {
    const root = folderWith({ ...files, "pod.cue": pod, "z.yaml": wrongApplication });
    symlinkSync("loop.cue", path.join(root, "loop.cue"));
    const { lines } = velaLs(["check", "--json", "loop.cue", "."], root);
    assert.deepEqual(Object.fromEntries(lines.map((each) => [each.file, each.diagnostics[0]?.code])), {
      "deep.cases.yaml": "too-complex",
      "deep.cue": "too-complex",
      "large.cue": "unreadable-file",
      "loop.cue": "unreadable-file",
      "pod.cue": undefined,
      "z.yaml": "invalid-property",
    });
  });
});
