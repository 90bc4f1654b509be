import assert from "node:assert/strict";
import fc from "fast-check";
import { applyEdits } from "../../server/src/base/edit";
import type { Span } from "../../server/src/base/span";
import { complete } from "../../server/src/features/completion";
import { goToDefinition } from "../../server/src/features/definition";
import { folds } from "../../server/src/features/folding";
import { highlights } from "../../server/src/features/highlights";
import { hover } from "../../server/src/features/hover";
import { outline, type OutlineItem } from "../../server/src/features/outline";
import { references } from "../../server/src/features/references";
import { prepareRename, rename } from "../../server/src/features/rename";
import { ruleProblemsOfFile } from "../../server/src/features/rules";
import { selectionRanges } from "../../server/src/features/selection-ranges";
import { semanticTokens } from "../../server/src/features/semantic-tokens";
import { signatureHelp } from "../../server/src/features/signature-help";
import { workspaceSymbols } from "../../server/src/features/workspace-symbols";
import type { VelaFile } from "../../server/src/vela/model";
import { readVelaFile } from "../../server/src/vela/read";
import { syntaxErrorCount } from "../support/rules";
import { languageOf } from "../../server/src/workspace/files";
import type { Workspace } from "../../server/src/workspace/workspace";
import { projectOn } from "../support/core";
import { corpusPath, corpusSuite } from "../support/corpus";
import { damagedFiles } from "../support/damage";

const numRuns = Number(process.env.VELA_RUNS ?? 300);

function assertWithin(outer: Span, ...spans: Span[]) {
  for (const { start, end } of spans) assert.ok(outer.start <= start && start <= end && end <= outer.end);
}

function assertApart(spans: readonly Span[]) {
  spans.forEach(({ start }, index) => assert.ok(index === 0 || spans[index - 1].end <= start));
}

function assertNested(outer: Span, items: readonly OutlineItem[]) {
  for (const { name, span, nameSpan, children } of items) {
    assert.notEqual(name.trim(), "");
    assertWithin(outer, span);
    assertWithin(span, nameSpan);
    assertNested(span, children);
  }
}

function wholeOf({ source }: VelaFile) {
  return { start: 0, end: source.text.length };
}

corpusSuite("No prefix or mutation of a corpus file upsets", function () {
  this.timeout(900_000);
  let workspace: Workspace;
  suiteSetup(async () => {
    ({ workspace } = await projectOn([corpusPath("awkward/addons")], [corpusPath("definitions/1.11")]));
  });

  function checkAll(check: (file: VelaFile, offsets: number[]) => void) {
    const property = fc.property(
      damagedFiles("definitions", "applications", "awkward", "mistakes"),
      ({ uri, text, offsets }) => {
        check(workspace.open(uri, text, languageOf(uri)), offsets);
        workspace.close(uri);
      },
    );
    fc.assert(property, { seed: 1, numRuns, endOnFailure: true });
  }

  test("hover, completion or signature help", () =>
    checkAll((file, offsets) => {
      for (const offset of offsets) {
        const answers = [hover(file, offset, workspace) ?? [], complete(file, offset, workspace)].flat();
        assertWithin(wholeOf(file), ...answers.map(({ span }) => span));
        const help = signatureHelp(file, offset, workspace);
        assert.ok(!help || help.signatures[help.activeSignature]);
      }
    }));

  test("navigation or rename", () =>
    checkAll((file, offsets) => {
      for (const offset of offsets) {
        const at = [file, offset, workspace] as const;
        const renamed = rename(...at, offset % 2 ? "fresh" : "fresh-name");
        const edits = renamed && "edits" in renamed ? renamed.edits : [];
        for (const { uri, span } of [
          ...goToDefinition(...at),
          ...references(...at),
          ...highlights(...at),
          ...edits,
        ])
          assertWithin(wholeOf(workspace.file(uri)!), span);
        assertApart(edits.filter(({ uri }) => uri === file.source.uri).map(({ span }) => span));
        const prepared = prepareRename(...at);
        if (prepared && "span" in prepared) assertWithin(prepared.span, { start: offset, end: offset });
      }
    }));

  test("the outline, symbols, folds, selections or tokens", () =>
    checkAll((file, offsets) => {
      assertNested(wholeOf(file), outline(file, workspace));
      assert.ok(workspaceSymbols("image", workspace).length > 0);
      for (const { startLine, endLine } of folds(file, workspace) ?? []) assert.ok(startLine < endLine);
      for (const offset of offsets) assertWithin(wholeOf(file), ...selectionRanges(file, offset, workspace));
      const tokens = semanticTokens(file, workspace).map(({ span }) => span);
      assertApart(tokens);
      for (const { start, end } of tokens) assert.match(file.source.text.slice(start, end), /^[^\r\n]+$/);
    }));

  test("a rule", () =>
    checkAll((file) => {
      for (const { location, code, message, fixes = [] } of ruleProblemsOfFile(file, workspace)) {
        assert.notEqual(code, "internal-error", message);
        assertWithin(wholeOf(workspace.file(location.uri)!), location.span);
        assertWithin(wholeOf(file), ...fixes.flatMap(({ edits }) => edits.map(({ span }) => span)));
        for (const { title, edits } of syntaxErrorCount(file) === 0 ? fixes : []) {
          const fixed = readVelaFile(file.source.uri, applyEdits(file.source.text, edits), file.language);
          assert.equal(syntaxErrorCount(fixed), 0, title);
        }
      }
    }));
});
