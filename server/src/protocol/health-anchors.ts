/** Where in a file the health of its Applications belongs. */
import { type Range, RequestType, type TextDocumentIdentifier } from "vscode-languageserver-protocol";

export interface Anchor {
  /** For a trait, its type. */
  name: string;
  range: Range;
}

export interface ApplicationAnchors extends Anchor {
  /** Absent if the file leaves it to the context. */
  namespace?: string;
  /** To compare with `ApplicationSummary`'s. Absent if the text is broken, or a template. */
  specDigest?: string;
  components: (Anchor & { traits: Anchor[] })[];
  /** Sub-steps too. */
  steps: Anchor[];
}

/** It contacts no cluster. */
export const healthAnchorsRequest = new RequestType<
  { textDocument: TextDocumentIdentifier },
  ApplicationAnchors[],
  void
>("kubevela/cluster/healthAnchors");
