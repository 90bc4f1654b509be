import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import cueSnippets from "../../snippets/cue.json";
import yamlSnippets from "../../snippets/yaml.json";

const velaLs = path.resolve(__dirname, "../../dist/vela-ls.js");

/** The text that a snippet leaves when each placeholder is accepted. */
function fill({ body }: { body: string[] }) {
  return body
    .join("\n")
    .replace(
      /\\([$}\\])|\$\{\d+:([^}]*)\}|\$\d+/g,
      (_, escaped, placeholder) => escaped ?? placeholder ?? "",
    );
}

const ready = { observedGeneration: 2, replicas: 2, updatedReplicas: 2, readyReplicas: 2 };
const deploymentWith = (status: object) => ({
  output: { metadata: { generation: 2 }, spec: { replicas: 2 }, status },
});

suite("snippets", () => {
  let folder: string;
  setup(() => (folder = mkdtempSync(path.join(os.tmpdir(), "vela-snippets-"))));
  teardown(() => rmSync(folder, { recursive: true }));

  const write = (file: string, text: string) => writeFileSync(path.join(folder, file), text);

  /** The command's results, which must come without a single diagnostic. */
  function run(...command: string[]) {
    const args = [velaLs, ...command, "--json"];
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8" });
    assert.equal(status, 0, stdout + stderr);
    const lines = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    assert.deepEqual(
      lines.flatMap((line) => line.diagnostics),
      [],
    );
    return lines;
  }

  const forms = [
    {
      extension: "cue",
      snippets: cueSnippets,
      indent: "\t",
      statusAt: /^\tattributes: status:[^]*?"""#\n\}$/m,
      status: (blocks: string) => `\tattributes: status: {\n${blocks}\n\t}\n}`,
    },
    {
      extension: "yaml",
      snippets: yamlSnippets,
      indent: "    ",
      statusAt: /^ {2}status:[^]*?isHealth.*$/m,
      status: (blocks: string) => `  status:\n${blocks}`,
    },
  ];

  for (const { extension, snippets, indent, statusAt, status } of forms) {
    test(`each whole file in ${extension} passes vela-ls check`, () => {
      const whole = Object.values(snippets).filter((snippet) => "isFileTemplate" in snippet);
      // An Application ends where its type is chosen, and completion adds the properties.
      const chosen = "type: my-component\n      properties: {image: nginx}";
      for (const [index, snippet] of whole.entries())
        write(`${index}.${extension}`, fill(snippet).replace(/type: $/m, chosen));
      assert.equal(run("check", ".").length, whole.length);
    });

    test(`a new component in ${extension} is healthy only once its new pods are ready`, () => {
      const file = `web.${extension}`;
      write(file, fill(snippets["KubeVela ComponentDefinition"]));
      const unfinished = [
        {},
        { ...ready, observedGeneration: 1 },
        { ...ready, replicas: 3, updatedReplicas: 1 },
      ];
      const verdicts = [...unfinished, ready].map((status) => {
        write("context.json", JSON.stringify(deploymentWith(status)));
        return run("status", file, "--context", "context.json")[0].result.healthy;
      });
      assert.deepEqual(verdicts, [false, false, false, true]);
    });

    test(`the status blocks of a trait in ${extension} need no workload`, () => {
      const blocks = (["healthPolicy", "customStatus", "details"] as const)
        .map((name) => fill(snippets[`KubeVela trait ${name}`]).replace(/^/gm, indent))
        .join("\n");
      const [place, filled] =
        extension === "cue" ? [/^\}$/m, status(blocks)] : [/^spec:$/m, `spec:\n${status(blocks)}`];
      const file = `tag.${extension}`;
      write(file, fill(snippets["KubeVela TraitDefinition"]).replace(place, filled));
      run("check", file);
      write("context.json", JSON.stringify({ name: "a" }));
      const [{ result }] = run("status", file, "--context", "context.json");
      assert.deepEqual(result, { healthy: true, message: "Applied to a", details: { component: "a" } });
    });

    test(`the status blocks in ${extension} report on a Deployment`, () => {
      const blocks = (["KubeVela healthPolicy", "KubeVela customStatus", "KubeVela details"] as const)
        .map((name) => fill(snippets[name]).replace(/^/gm, indent))
        .join("\n");
      const file = `web.${extension}`;
      write(file, fill(snippets["KubeVela ComponentDefinition"]).replace(statusAt, status(blocks)));
      run("check", file);
      write("context.json", JSON.stringify(deploymentWith(ready)));
      const [{ result }] = run("status", file, "--context", "context.json");
      assert.deepEqual(result, { healthy: true, message: "2 ready", details: { readyReplicas: "2" } });
    });
  }
});
