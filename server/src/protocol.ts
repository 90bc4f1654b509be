/** The custom requests and notifications. This is all that the client imports from the server. */
export * from "./protocol/actions";
export * from "./protocol/apply";
export * from "./protocol/case-inputs";
export * from "./protocol/catalog";
export * from "./protocol/cluster";
export * from "./protocol/documents";
export * from "./protocol/explore";
export * from "./protocol/graph";
export * from "./protocol/health";
export * from "./protocol/health-anchors";
export * from "./protocol/import";
export * from "./protocol/impact";
export * from "./protocol/previews";
export * from "./protocol/provenance";
export * from "./protocol/setup";
export * from "./protocol/testing";
export * from "./protocol/workflow";
