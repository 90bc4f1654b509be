import type { JsonObject } from "../base/json";
import type { Kinds } from "../kubernetes/kinds";
import type { VelaFile } from "../vela/model";

export function knownKinds(files: () => readonly VelaFile[], clusterCrds: readonly JsonObject[]): Kinds {
  void [files, clusterCrds];
  return { shapeOf: () => undefined };
}
