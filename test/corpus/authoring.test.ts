/** Probes, formatting and conversion on KubeVela's own definitions. */
import assert from "node:assert/strict";
import { convert } from "../../server/src/features/convert";
import { formatFile } from "../../server/src/features/format";
import { storeDefinition } from "../../server/src/vela/definition/stored";
import { probeTemplate } from "../../server/src/vela/probe";
import { renderAlone } from "../../server/src/vela/render/alone";
import { projectOf, projectOn } from "../support/core";
import { corpusPath, corpusSuite } from "../support/corpus";

corpusSuite("writing the definitions of the corpus", () => {
  test("probes leave the result of nearly every template as it is", async () => {
    const { core, workspace } = await projectOn([corpusPath("definitions/1.11")]);
    const believed: boolean[] = [];
    for (const definition of workspace.files().flatMap((file) => file.definitions)) {
      const stored = (await storeDefinition(core.evaluator, definition)).value!;
      const evaluation = (await renderAlone(core.evaluator, stored)).value?.evaluation;
      if (evaluation) believed.push((await probeTemplate(core.evaluator, stored, evaluation)) !== undefined);
    }
    assert.ok(believed.filter(Boolean).length / believed.length > 0.95);
  });

  test("formatting restores the spacing of a YAML definition's code", async () => {
    const { core, workspace } = await projectOn([corpusPath("definitions/1.10")]);
    for (const file of workspace.files()) {
      const tidy = (await formatFile(core, file)).value!;
      const untidy = projectOf({ "a.yaml": tidy.replace(/^( +parameter:) \{$/gm, "$1   {") });
      assert.equal((await formatFile(untidy.core, untidy.file)).value, tidy, file.source.uri);
    }
  });

  test("every comment of a CUE file survives the YAML form", async () => {
    const { core, workspace } = await projectOn([corpusPath("definitions/1.11")]);
    for (const definition of workspace.files().flatMap((file) => file.definitions)) {
      const yaml = projectOf({ "a.yaml": (await convert(core, definition)).value!.text });
      const { text } = (await convert(yaml.core, yaml.file.definitions[0])).value!;
      const comments = definition.form.language === "cue" ? definition.form.syntax.comments : [];
      for (const comment of comments) assert.ok(text.includes(comment.text.trim()), comment.text);
    }
  });
});
