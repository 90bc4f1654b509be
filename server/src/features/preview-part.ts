/** A preview of a part of a file's output: one Application, one placement, or one component up to a trait. */
import { type Outcome, problem } from "../base/problem";
import type { PreviewPart, PreviewStage } from "../protocol";
import type { Application, VelaFile } from "../vela/model";
import { type Group, renderApplication } from "../vela/render/application";
import { renderPlacements } from "../vela/render/placements";
import { type Core, type Item, itemsOf } from "./core";
import { fallbackNote, placementsInstead } from "./dry-run-fallback";
import { placementsText, placementText } from "./placements";
import { applicationText, notesOf } from "./render";
import { comment, notes } from "./text";

export interface RenderedPart {
  /** `text` has their objects, in this order. */
  readonly groups: readonly Group[];
  readonly text: string;
  /** KubeVela would give nothing; this is only what could be worked out. */
  readonly partial: boolean;
}

/** Tells an Application from the others in its file, and stays the same while they are edited. */
export function keyOf(application: Application, { applications }: VelaFile): string {
  const index = applications.filter(({ name }) => name === application.name).indexOf(application);
  return index > 0 ? `${application.name}#${index + 1}` : application.name;
}

/** What the preview is about, in its order. A file's only Application keeps its previews when it is renamed. */
export function itemsOfPart(file: VelaFile, { application, placement, stage }: PreviewPart): readonly Item[] {
  if (application === undefined) return (placement ?? stage) ? file.applications : itemsOf(file);
  return file.applications.filter((each, _, all) => all.length === 1 || keyOf(each, file) === application);
}

/** One of `itemsOfPart`, as the output preview shows it. */
export async function renderPart(
  core: Core,
  application: Application,
  part: PreviewPart,
): Promise<Outcome<RenderedPart>> {
  const { placement, stage } = part;
  const outcome = await (placement === undefined ? asDryRun : asPlaced)(core, application, part);
  const { value, problems } = outcome;
  if (value === undefined || stage === undefined) return outcome;
  const [group] = value.groups;
  if (group) return { value: { ...value, text: value.text + stageFooter(group, stage) }, problems };
  return value.partial ? { problems } : absent(application, `There is no component ${stage.component} here.`);
}

async function asDryRun(
  core: Core,
  application: Application,
  { stage }: PreviewPart,
): Promise<Outcome<RenderedPart>> {
  const dryRun = await renderApplication(core.evaluator, core.environment, application, stage);
  const placed = stage ? undefined : await placementsInstead(core, application, dryRun);
  if (placed?.value) {
    const groups = placed.value.placements.flatMap((placement) => placement.groups);
    const text = notes(fallbackNote) + placementsText(application, placed.value);
    return { value: { groups, text, partial: false }, problems: placed.problems };
  }
  const { value, problems } = dryRun;
  return {
    value: value && {
      groups: value.groups,
      text: applicationText(application, stage ? withoutNotes(value) : value),
      partial: !value.complete,
    },
    problems,
  };
}

async function asPlaced(
  { evaluator, environment }: Core,
  application: Application,
  { placement, stage }: PreviewPart,
): Promise<Outcome<RenderedPart>> {
  const { value, problems } = await renderPlacements(evaluator, environment, application, {
    placement,
    stop: stage,
  });
  const found = value?.placements.find(({ id }) => id === placement);
  if (value && found) {
    const text = stage
      ? placementText(application, withoutNotes(found))
      : notes(...value.notes) + placementText(application, found);
    return { value: { groups: found.groups, text, partial: !value.complete }, problems };
  }
  if (!value?.complete) return { problems };
  const others = value.placements.map(({ id }) => id).join(", ") || "none";
  return absent(application, `${application.name} has no placement ${placement}. It has ${others}.`);
}

function withoutNotes<T extends { readonly groups: readonly Group[] }>(rendered: T): T {
  return { ...rendered, groups: rendered.groups.map((group) => ({ ...group, unknowns: [] })) };
}

/** A stage's notes come last, so that a diff opens at what the trait changes. */
function stageFooter(group: Group, { traits }: PreviewStage): string {
  const applied = group.uses.slice(1, traits + 1).map(({ type }) => type);
  return notes(...notesOf(group)) + comment(`Traits so far: ${applied.join(", ") || "none"}`);
}

function absent({ location }: Application, message: string): Outcome<never> {
  return { problems: [problem("info", "nothing-found", location, message)] };
}
