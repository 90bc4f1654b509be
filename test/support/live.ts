/** Live health over objects held in memory. */
import { observe } from "../../server/src/cluster/live/observe";
import type { Reader, Scope } from "../../server/src/cluster/live/reader";
import { slim } from "../../server/src/cluster/live/slim";
import { ownerOf } from "../../server/src/cluster/live/sources";
import { Evaluator } from "../../server/src/cue/engine/evaluator";
import type { ApplicationSummary, ClusterFailure } from "../../server/src/protocol";
import { engine } from "./engine";

const evaluator = new Evaluator(engine);

export class World {
  private readonly objects = new Map();
  /** By cluster, or by kind. */
  readonly failures = new Map<string, ClusterFailure>();

  put(object, cluster = "local") {
    this.objects.set(this.keyOf(object, cluster), {
      cluster,
      object: slim(object, object.apiVersion, object.kind),
    });
    return this;
  }

  remove(object, cluster = "local") {
    this.objects.delete(this.keyOf(object, cluster));
  }

  /** Of the one Application, in depth. */
  async summary(): Promise<ApplicationSummary | undefined> {
    const application = [...this.objects.values()].find(
      ({ object }) => object.kind === "Application",
    )?.object;
    if (application === undefined) return undefined;
    const isOwn = (object) => ownerOf(object) === ownerOf(application);
    const reader: Reader = {
      labelled: (scope) =>
        this.list(scope, (object) => object.metadata.labels?.["app.oam.dev/name"] && isOwn(object)),
      namesakes: (scope) => this.list(scope, isOwn),
      selected: (scope) => this.list(scope, () => true),
      fixed: (name) => this.list(name, (object) => object.metadata.name === name.name),
    };
    return observe(application, reader, evaluator, true);
  }

  private list(scope: Scope, isWanted) {
    const objects = [...this.objects.values()]
      .filter(({ cluster, object }) => cluster === scope.cluster && object.kind === scope.kind)
      .map(({ object }) => object)
      .filter(
        (object) => [scope.namespace, undefined].includes(object.metadata.namespace) && isWanted(object),
      );
    const failure = this.failures.get(scope.cluster) ?? this.failures.get(scope.kind);
    return { objects: failure ? [] : objects, isLoading: false, failure };
  }

  private keyOf({ kind, metadata }, cluster: string) {
    return `${cluster} ${kind} ${metadata.namespace} ${metadata.name}`;
  }
}
