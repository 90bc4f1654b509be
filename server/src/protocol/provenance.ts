import {
  type Hover,
  type Location,
  type Position,
  type Range,
  RequestType,
  type TextDocumentPositionParams,
} from "vscode-languageserver-protocol";
import type { PreviewParams } from "./previews";

/** An output preview as the user sees it. If its objects are out of date, nothing is traced. */
export interface ShownPreview {
  preview: PreviewParams;
  text: string;
}

export interface OriginsParams extends ShownPreview {
  /** In the preview. */
  position: Position;
}

export interface Origins {
  hover: Hover;
  /** Where go to definition leads. */
  locations: Location[];
}

/** Where the field at a position of a preview came from. */
export const originsRequest = new RequestType<OriginsParams, Origins | null, void>("kubevela/origins");

export interface ProductsParams extends ShownPreview {
  /** In an Application or a definition. */
  cursor: TextDocumentPositionParams;
}

/** The ranges of a preview that the source at a cursor produces, or null if the preview is out of date. */
export const productsRequest = new RequestType<ProductsParams, Range[] | null, void>("kubevela/products");
