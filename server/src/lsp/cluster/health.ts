import { ApplicationFeed } from "../../cluster/application-feed";
import type { ClusterConnection } from "../../cluster/connection";
import { healthAnchors } from "../../features/health-anchors";
import {
  applicationsNotification,
  focusRequest,
  healthAnchorsRequest,
  unwatchRequest,
  watchApplicationsRequest,
} from "../../protocol";
import type { ClusterShell } from ".";

export function registerHealth(shell: ClusterShell): void {
  const { connection, facts } = shell;
  const evaluator = shell.revisions.core.evaluator.apart();
  const feeds = new Map<number, { feed: ApplicationFeed; cluster: ClusterConnection }>();

  function unwatch(id: number): void {
    feeds.get(id)?.feed.dispose();
    feeds.delete(id);
    facts.follow([...feeds.values()].at(-1)?.cluster);
  }

  connection.onRequest(watchApplicationsRequest, ({ id, target }) => {
    unwatch(id);
    const cluster = shell.connect(target);
    const feed = new ApplicationFeed(cluster, evaluator, (changes) => {
      if (changes.stale === undefined) facts.retry();
      void connection.sendNotification(applicationsNotification, { id, ...changes });
    });
    feeds.set(id, { feed, cluster });
    facts.follow(cluster);
  });

  connection.onRequest(healthAnchorsRequest, async ({ textDocument }) => {
    await shell.workspace.ready;
    const file = shell.workspace.file(textDocument.uri);
    return file ? healthAnchors(file) : [];
  });

  connection.onRequest(focusRequest, ({ id, ...focus }) => feeds.get(id)?.feed.focus(focus));
  connection.onRequest(unwatchRequest, ({ id }) => unwatch(id));
  shell.onShutdown(() => [...feeds.keys()].forEach(unwatch));
}
