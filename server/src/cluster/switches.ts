/** The annotations and labels that tell the controller whether to deploy an Application. */
import { type Json, stringAt } from "../base/json";
import { autoUpdateAnnotation, publishVersionAnnotation } from "../vela/revision";

export const publishVersionPath = ["metadata", "annotations", publishVersionAnnotation];
export const freezeAnnotation = "app.oam.dev/controller-version-require";
export const pauseLabel = "controller.core.oam.dev/pause";

/** The `vela` command freezes an Application while it works on it over several writes. */
export function isFrozen(application: Json): boolean {
  return stringAt(application, "metadata", "annotations", freezeAnnotation) === "Disabled";
}

/** Any other value brings a new revision too, but the controller does not apply its objects. */
export function followsDefinitions(application: Json): boolean {
  return stringAt(application, "metadata", "annotations", autoUpdateAnnotation) === "true";
}

export function isPaused(application: Json): boolean {
  return stringAt(application, "metadata", "labels", pauseLabel) === "true";
}
