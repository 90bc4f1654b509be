import type { PreviewPart } from "../protocol";

/** Some clients send null for what they leave out. */
export function previewPartOf({ application, placement, stage }: PreviewPart): PreviewPart {
  return {
    application: application ?? undefined,
    placement: placement ?? undefined,
    stage: stage ?? undefined,
  };
}
