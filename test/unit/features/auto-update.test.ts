import assert from "node:assert/strict";
import { applyEdits } from "../../../server/src/base/edit";
import { MappedText } from "../../../server/src/base/mapped-text";
import { autoUpdateEdit } from "../../../server/src/features/auto-update";
import { readYaml } from "../../../server/src/yaml/read";

function edited(text: string) {
  const edit = autoUpdateEdit(text, readYaml(MappedText.ofFile("", text))[0].root);
  return edit && applyEdits(text, [edit]);
}

suite("turning on autoUpdate", () => {
  test("adds the annotation", () =>
    assert.equal(
      edited("metadata:\n  annotations:\n    a: b\n"),
      'metadata:\n  annotations:\n    a: b\n    app.oam.dev/autoUpdate: "true"\n',
    ));

  test("leaves a map alone that an alias shares", () => {
    assert.equal(edited("metadata:\n  labels: &l\n    a: b\n  annotations: *l\n"), undefined);
    assert.equal(edited("metadata:\n  annotations: &l\n    a: b\nspec: *l\n"), undefined);
  });
});
