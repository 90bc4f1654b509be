/** Looks at each Application again whenever it, or anything that its last look read, has changed. */
import { stringAt } from "../../base/json";
import { messageOf } from "../../base/problem";
import type { Evaluator } from "../../cue/engine/evaluator";
import type { ApplicationName, ApplicationSummary, ClusterFailure, Focus } from "../../protocol";
import { specDigest } from "../../vela/application/stored-spec";
import type { Resource } from "../../vela/model";
import type { ClusterConnection } from "../connection";
import { velaApiVersion } from "../resources";
import { summarize } from "../summary";
import type { WatchTiming } from "../watch";
import { Laggards } from "./laggards";
import { observe } from "./observe";
import { slim } from "./slim";
import { keyOf, ownerKey } from "./sources";
import { Store } from "./store";

/** How long a summary waits for objects that are loading. Without them it has only the controller's word. */
const patienceMs = { first: 3000, later: 700 };

interface Subject extends ApplicationName {
  readonly uid: string;
  object: Resource;
  isShown: boolean;
  /** Runs from when it began to wait for objects. */
  waiting?: { readonly timer: NodeJS.Timeout; isOver: boolean };
}

export class Observer {
  private readonly subjects = new Map<string, Subject>();
  private readonly due = new Set<string>();
  private readonly store: Store;
  private readonly laggards = new Laggards((key) => this.touch(key));
  private focused = new Set<string>();
  private showsOthers = true;
  private isWorking = false;

  /** `report` is given no summary for an Application that is gone, or no longer shown. */
  constructor(
    connection: ClusterConnection,
    private readonly evaluator: Evaluator,
    private readonly report: (uid: string, summary: ApplicationSummary | undefined) => void,
    timing?: WatchTiming,
  ) {
    this.store = new Store(connection, (key) => this.touch(key), timing);
  }

  /** Whether every Application that is wanted has been reported. */
  get isComplete(): boolean {
    return [...this.subjects].every(([key, { isShown }]) => isShown || !this.wants(key));
  }

  has({ namespace, name }: ApplicationName): boolean {
    return this.subjects.has(ownerKey(namespace, name));
  }

  /** Whether some change has yet to be reported. */
  get isBehind(): boolean {
    return this.isWorking || [...this.subjects.values()].some(({ waiting }) => waiting?.isOver === false);
  }

  /** Why the hub's objects may be out of date. Each change of it is followed by a report. */
  get outage(): ClusterFailure | undefined {
    return this.store.outage;
  }

  replaceAll(applications: readonly Resource[]): void {
    const present = new Set(applications.map(keyOf));
    for (const key of this.subjects.keys()) if (!present.has(key)) this.drop(key);
    for (const application of applications) this.update(application);
  }

  update(application: Resource): void {
    const [key, uid] = [keyOf(application), stringAt(application, "metadata", "uid") ?? ""];
    const object = slim(application, velaApiVersion, "Application");
    if (this.subjects.get(key)?.uid !== uid) this.drop(key);
    const known = this.subjects.get(key);
    if (known) known.object = object;
    else this.subjects.set(key, { ...nameOf(application), uid, object, isShown: false });
    this.touch(key);
  }

  remove(application: Resource): void {
    this.drop(keyOf(application));
  }

  focus({ applications, others }: Focus): void {
    const [before, showedOthers] = [this.focused, this.showsOthers];
    this.focused = new Set(applications.map(({ namespace, name }) => ownerKey(namespace, name)));
    this.showsOthers = others;
    for (const [key, subject] of this.subjects) {
      if (!this.wants(key)) this.hide(key, subject);
      else if (others !== showedOthers || before.has(key) !== this.focused.has(key)) this.touch(key);
    }
  }

  dispose(): void {
    for (const { waiting } of this.subjects.values()) clearTimeout(waiting?.timer);
    this.subjects.clear();
    this.laggards.dispose();
    this.store.dispose();
  }

  private wants(key: string): boolean {
    return this.showsOthers || this.focused.has(key);
  }

  private drop(key: string): void {
    const subject = this.subjects.get(key);
    this.subjects.delete(key);
    if (subject) this.hide(key, subject);
  }

  private hide(key: string, subject: Subject): void {
    this.stopWaiting(subject);
    this.laggards.forget(key);
    this.store.forget(key);
    if (subject.isShown) this.report(subject.uid, undefined);
    subject.isShown = false;
  }

  private touch(key: string): void {
    this.due.add(key);
    if (!this.isWorking) void this.work();
  }

  /** One at a time, those in focus first. A burst of changes to one Application costs one look. */
  private async work(): Promise<void> {
    this.isWorking = true;
    for (;;) {
      await new Promise(setImmediate);
      const [key] = [...this.focused]
        .filter((each) => this.due.has(each))
        .concat(this.due.values().next().value ?? []);
      if (key === undefined) break;
      this.due.delete(key);
      const subject = this.subjects.get(key);
      if (subject && this.wants(key)) await this.look(key, subject);
    }
    this.isWorking = false;
  }

  private async look(key: string, subject: Subject): Promise<void> {
    const { object } = subject;
    const look = this.store.look(subject, !this.showsOthers);
    const inDepth = this.focused.has(key) || this.laggards.has(key);
    const summary = await observe(object, look, this.evaluator, inDepth).catch(
      (error: unknown): ApplicationSummary => ({
        ...summarize(object),
        warning: `This is only the controller's view: ${messageOf(error)}`,
      }),
    );
    look.finish();
    // It may have gone in the meantime. A successor of that name is due for a look of its own.
    if (this.subjects.get(key) !== subject || !this.wants(key)) return this.store.forget(key);
    this.laggards.note(key, summary);
    if (!look.isLoading) this.stopWaiting(subject);
    else if (!(subject.waiting ??= this.wait(key, subject)).isOver) return;
    subject.isShown = true;
    this.report(subject.uid, { ...summary, specDigest: specDigest(object.spec) });
  }

  private wait(key: string, { isShown }: Subject): NonNullable<Subject["waiting"]> {
    const waiting = {
      isOver: false,
      timer: setTimeout(
        () => {
          waiting.isOver = true;
          this.touch(key);
        },
        isShown ? patienceMs.later : patienceMs.first,
      ),
    };
    return waiting;
  }

  private stopWaiting(subject: Subject): void {
    clearTimeout(subject.waiting?.timer);
    subject.waiting = undefined;
  }
}

function nameOf({ metadata }: Resource): ApplicationName {
  return { namespace: stringAt(metadata, "namespace") ?? "", name: stringAt(metadata, "name") ?? "" };
}
