/** The annotations and labels that tell the controller whether to deploy an Application. */
import { type Json, stringAt } from "../base/json";
import { publishVersionAnnotation } from "../vela/revision";

export const publishVersionPath = ["metadata", "annotations", publishVersionAnnotation];
export const freezeAnnotation = "app.oam.dev/controller-version-require";
export const pauseLabel = "controller.core.oam.dev/pause";

/** The `vela` command freezes an Application while it works on it over several writes. */
export function isFrozen(application: Json): boolean {
  return stringAt(application, "metadata", "annotations", freezeAnnotation) === "Disabled";
}

export function isPaused(application: Json): boolean {
  return stringAt(application, "metadata", "labels", pauseLabel) === "true";
}
