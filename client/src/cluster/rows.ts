/** What the tree says about an Application, apart from how VS Code draws it. */
import type {
  ApplicationSummary,
  ComponentSummary,
  Health,
  OldRevision,
  ResourceSummary,
  StepSummary,
  TraitSummary,
} from "../../../server/src/protocol";
import { abilitiesOf, isPod, type Part } from "./abilities";
import { byGravity, signOf } from "./looks";
import * as words from "./wording";
import { join, textOf } from "./wording";

export interface Row {
  /** It is stable, so that a row stays open while its status changes. Siblings seldom share one. */
  readonly key: string;
  readonly label: string;
  readonly description?: string;
  /** A row that only informs has a codicon in place of a health. */
  readonly sign: { health: Health } | { icon: string };
  readonly tooltip: string;
  /** What its commands act on. */
  readonly part?: Part;
  readonly abilities?: readonly string[];
  readonly children: readonly Row[];
}

export function applicationRow(application: ApplicationSummary): Row {
  const { uid, name, namespace, health, message, controller, steps, resources, oldRevisions } = application;
  const warnings = words.warningsOf(application);
  return {
    key: uid,
    label: name,
    description: join(" · ", namespace, health, warnings.length > 0 && "warning", message),
    sign: { health: signOf(application) },
    tooltip: textOf(words.applicationAccount(application)),
    ...acting({ application }),
    children: [
      ...notes("failure", { health }, health === "failed" || health === "undeployed" ? [message] : []),
      ...notes("warning", { health: "unhealthy" }, warnings),
      ...notes("controller", { icon: "history" }, [controller && words.controllerSays(controller)]),
      ...placeRows(application),
      ...resources.map((resource) => resourceRow(resource, { application })),
      ...(steps.length > 0 ? [workflowRow(application)] : []),
      ...oldRevisions.map((old) => oldRevisionRow(old, application)),
    ],
  };
}

function acting(part: Part): Pick<Row, "part" | "abilities"> {
  return { part, abilities: abilitiesOf(part) };
}

function notes(kind: string, sign: Row["sign"], texts: readonly (string | undefined)[]): Row[] {
  return texts.flatMap((text) =>
    text ? { key: kind, label: words.oneLine(text), sign, tooltip: text, children: [] } : [],
  );
}

function placeRows(application: ApplicationSummary): Row[] {
  return words.byPlace(application).flatMap(({ place, components }) => {
    const children = components.map((component) => componentRow(component, application));
    if (place === undefined) return children;
    return {
      key: `place ${words.placeName(place)}`,
      label: words.placeName(place),
      description: join(" · ", place.environment ? "environment" : "cluster", place.health),
      sign: { health: place.health },
      tooltip: textOf(words.placeAccount(place)),
      children,
    };
  });
}

function componentRow(component: ComponentSummary, application: ApplicationSummary): Row {
  const { name, type, message, warning, reasons, traits, resources } = component;
  const away = words.foreignNamespace(component, application);
  return {
    key: `component ${name} ${away}`,
    label: name,
    description: join(" · ", away, warning && "not checked", message, type),
    sign: { health: signOf(component) },
    tooltip: textOf(words.componentAccount(component)),
    ...acting({ application, component }),
    children: [
      ...notes("warning", { health: "unhealthy" }, [warning]),
      ...notes("reason", { icon: "info" }, reasons),
      ...findingRows(component),
      ...traits.map((trait) => ({ ...traitRow(trait), ...acting({ application, component, trait }) })),
      ...resources.map((resource) => resourceRow(resource, { application, component })),
    ],
  };
}

function findingRows({ controller, details = {} }: ComponentSummary | TraitSummary): Row[] {
  const values = Object.entries(details).map(([key, value]) => `${key}: ${value}`);
  const children = notes("detail", { icon: "symbol-field" }, values);
  const sign = { icon: "list-flat" };
  return [
    ...notes("controller", { icon: "history" }, [controller && words.controllerSays(controller)]),
    ...(values.length > 0
      ? [
          {
            key: "details",
            label: "Details",
            description: values.join(", "),
            sign,
            tooltip: join("\n", "Details", ...values),
            children,
          },
        ]
      : []),
  ];
}

function traitRow(trait: TraitSummary): Row {
  return {
    key: `trait ${trait.type}`,
    label: trait.type,
    description: join(" · ", "trait", trait.message),
    sign: { health: trait.health },
    tooltip: textOf(words.traitAccount(trait)),
    children: findingRows(trait),
  };
}

function resourceRow(resource: ResourceSummary, owner: Part): Row {
  const { cluster, kind, namespace, name, health, message, children } = resource;
  const isElsewhere = cluster !== (owner.resource?.cluster ?? owner.component?.cluster ?? "local");
  const part = { ...owner, resource };
  return {
    key: `${kind} ${cluster} ${namespace} ${name}`,
    label: isPod(resource) ? name : `${kind} ${name}`,
    description: join(" · ", isElsewhere && `on ${cluster}`, message),
    sign: { health },
    tooltip: textOf(words.resourceAccount(resource)),
    ...acting(part),
    children: children.map((child) => resourceRow(child, part)),
  };
}

function oldRevisionRow({ revision, resources }: OldRevision, application: ApplicationSummary): Row {
  const account = words.oldRevisionAccount(revision);
  return {
    key: `old ${revision}`,
    label: account.title,
    description: byGravity(resources)[0]?.health,
    sign: { icon: "archive" },
    tooltip: textOf(account),
    children: resources.map((resource) => resourceRow(resource, { application })),
  };
}

function workflowRow(application: ApplicationSummary): Row {
  const { text, health } = words.workflowProgress(application.steps);
  return {
    key: "workflow",
    label: "Workflow",
    description: text,
    sign: { health },
    tooltip: `Workflow: ${text} done`,
    part: { application },
    abilities: abilitiesOf({ application }).filter((word) => word.startsWith("can-")),
    children: application.steps.map((step) => stepRow(step, application)),
  };
}

function stepRow(step: StepSummary, application: ApplicationSummary): Row {
  return {
    key: `step ${step.name}`,
    label: step.name,
    description: join(" · ", words.phaseOf(step), step.message),
    sign: { health: step.health },
    tooltip: textOf(words.stepAccount(step)),
    ...acting({ application, step }),
    children: step.subSteps.map((each) => stepRow(each, application)),
  };
}
