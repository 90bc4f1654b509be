/** Choosing the case that previews show, and "Save as Case". */
import { TextDocument } from "vscode-languageserver-textdocument";
import { applyEdits } from "../base/edit";
import { messageOf } from "../base/problem";
import { touches } from "../base/span";
import { addCase } from "../features/cases/add";
import { caseFor } from "../features/cases/chosen";
import { liveSource } from "../features/cases/live-source";
import { proposeCase } from "../features/cases/propose";
import { applicationSource, partsOf, previewSource, type Source } from "../features/cases/sources";
import type { Core } from "../features/core";
import { amendFile } from "../host/amend";
import {
  addCaseRequest,
  type CaseOffers,
  caseOffersRequest,
  chooseCaseRequest,
  type DefinitionCases,
  type ProposeCaseParams,
  proposeCaseRequest,
  type Refusable,
  type SavedCase,
  writeCaseRequest,
} from "../protocol";
import { findDefinition } from "../vela/application/resolve";
import { casesOf, definitionOf } from "../vela/cases/lookup";
import { type Case, isCaseFile } from "../vela/cases/model";
import type { Definition, VelaFile } from "../vela/model";
import { rangeOf } from "../workspace/positions";
import { locateKey } from "../yaml/navigate";
import type { Handlers } from "./shell";

export const caseInputHandlers: Handlers = (shell) => {
  const { connection, workspace, revisions } = shell;
  const cases = shell.chosenCases;

  function casesFor(definition: Definition, file: VelaFile): DefinitionCases {
    const chosen = caseFor(definition, cases.of(file));
    return {
      definition: definition.name,
      range: rangeOf(file, definition.location),
      cases: casesOf(definition, workspace).map(saved),
      shown: chosen?.suite && chosen.testCase ? saved(chosen.testCase) : chosen?.choice,
    };
  }

  function offersIn(file: VelaFile): CaseOffers {
    return {
      definitions: file.definitions.map((each) => casesFor(each, file)),
      cases: (file.suites ?? []).flatMap((suite) => {
        const { value: definition } = definitionOf(suite, workspace);
        if (definition === undefined) return [];
        return suite.cases.map((each) => ({
          range: rangeOf(file, each.location),
          preview: { uri: definition.location.uri, definition: definition.name, case: saved(each) },
        }));
      }),
      entries: partsOf(file)
        .filter(({ kind, entry }) => findDefinition(workspace, kind, entry).value)
        .map(({ entry: { type, nodes }, span }) => {
          const { uri, span: key } = locateKey(nodes[0], ["type"]);
          return { type, range: rangeOf(file, { uri, span: { start: span.start, end: key.end } }) };
        }),
    };
  }

  async function sourceOf(core: Core, file: VelaFile, params: ProposeCaseParams): Promise<Refusable<Source>> {
    const { definitions, applications, source } = file;
    const offset = params.position && TextDocument.create("", "", 0, source.text).offsetAt(params.position);
    const chosen = cases.find(file, params);
    const definition =
      chosen?.definition ?? definitions.find(({ name }) => name === params.definition) ?? definitions[0];
    const isInApplication = applications.some(({ form }) => touches(form.node.location.span, offset ?? -1));
    if (isInApplication || definition === undefined) return applicationSource(core, file, offset ?? -1);
    const live = params.live ? shell.liveInputs.get(source.uri) : undefined;
    return live?.kind === definition.kind && live.name === definition.name
      ? liveSource(core, definition, live)
      : previewSource(core, definition, caseFor(definition, chosen));
  }

  connection.onRequest(chooseCaseRequest, ({ textDocument, ...input }) => {
    cases.choose(textDocument.uri, input);
    shell.changed();
  });

  connection.onRequest(caseOffersRequest, async ({ textDocument }) => {
    await workspace.ready;
    const file = workspace.file(textDocument.uri);
    return file ? offersIn(file) : { definitions: [], cases: [], entries: [] };
  });

  connection.onRequest(proposeCaseRequest, (params) =>
    revisions.onNewest(async (core) => {
      const { uri } = params.textDocument;
      const file = workspace.file(uri);
      if (file === undefined) return { refusal: "Open a KubeVela definition or Application first." };
      const source = await sourceOf(core, file, params);
      const near = params.case && "uri" in params.case ? params.case.uri : uri;
      return proposeCase(core, source, workspace.roots.folders, near);
    }),
  );

  connection.onRequest(addCaseRequest, addCase);

  connection.onRequest(writeCaseRequest, async ({ file, ...addition }): Promise<Refusable<number>> => {
    if (!file.startsWith("file:") || !isCaseFile(file)) return { refusal: "It is no case file on disk." };
    let line = 0;
    try {
      await amendFile(file, (text) => {
        const { value, refusal } = addCase({ ...addition, text });
        if (value === undefined) throw new Error(refusal);
        line = value.line;
        return applyEdits(text, value.edits);
      });
    } catch (error) {
      return { refusal: messageOf(error) };
    }
    if (await workspace.refresh([file])) shell.changed();
    return { value: line };
  });
  return {};
};

function saved({ name, location }: Case): SavedCase {
  return { uri: location.uri, name };
}
