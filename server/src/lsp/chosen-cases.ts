import { ErrorCodes, ResponseError } from "vscode-languageserver";
import { CaseFinder, type ChosenCase } from "../features/cases/chosen";
import type { CaseInput } from "../protocol";
import type { VelaFile } from "../vela/model";
import type { Workspace } from "../workspace/workspace";

/** The cases that take the place of samples. Previews name theirs, and hints and lenses go by the document's. */
export class ChosenCases {
  private readonly finder = new CaseFinder();
  private readonly byDocument = new Map<string, CaseInput>();

  constructor(private readonly workspace: Workspace) {}

  choose(uri: string, input: CaseInput): void {
    this.byDocument.set(uri, checked(input));
  }

  of(file: VelaFile): ChosenCase | undefined {
    return this.find(file, this.byDocument.get(file.source.uri) ?? {});
  }

  find(file: VelaFile, input: CaseInput): ChosenCase | undefined {
    return this.finder.find(this.workspace, file, checked(input));
  }
}

function checked({ case: choice, definition }: CaseInput): CaseInput {
  if (!choice) return {};
  const { yaml, uri, name }: Record<string, unknown> = { ...choice };
  if (typeof yaml === "string") return { definition, case: { yaml } };
  if (typeof uri === "string" && typeof name === "string") return { definition, case: { uri, name } };
  throw new ResponseError(ErrorCodes.InvalidParams, "case must have yaml, or uri and name.");
}
