import assert from "node:assert/strict";
import { withoutAdditions } from "../../../server/src/features/diff/live-object";

suite("a live object in a diff", () => {
  test("loses defaults, and keeps what an earlier version set", () => {
    const live = { spec: { replicas: 1, paused: true, dnsPolicy: "ClusterFirst" } };
    assert.deepEqual(withoutAdditions(live, { spec: { replicas: 2 } }, [{ spec: { paused: true } }]), {
      spec: { replicas: 1, paused: true },
    });
  });

  test("pairs list items by name, and keeps a stranger whole", () => {
    const sidecar = { name: "sidecar", image: "b", pull: "Always" };
    const live = { containers: [sidecar, { name: "web", image: "a", pull: "Always" }] };
    const web = { name: "web", image: "a" };
    assert.deepEqual(withoutAdditions(live, { containers: [web] }, []), { containers: [sidecar, web] });
  });

  test("takes an equal quantity and a dropped blank for no difference", () => {
    const wanted = { limits: { cpu: 0.5, memory: "1024Mi" }, args: [], readOnly: false };
    assert.deepEqual(withoutAdditions({ limits: { cpu: "500m", memory: "1Gi" } }, wanted, []), wanted);
    assert.deepEqual(withoutAdditions({ limits: { cpu: "1" } }, { limits: { cpu: "2" }, runAsUser: 0 }, []), {
      limits: { cpu: "1" },
    });
  });
});
