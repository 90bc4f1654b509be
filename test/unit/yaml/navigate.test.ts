import assert from "node:assert/strict";
import { entryAt, locateKey, locateValue, nodeAt, pathAt } from "../../../server/src/yaml/navigate";
import { rootOf, textAt } from "./support";

suite("navigating YAML", () => {
  const text = `kind: Application
shared: &shared {cpu: 2}
components:
  - name: web
    properties:
      image: nginx
      empty:
      limits: *shared
  - name: db
`;
  const root = rootOf(text);
  const properties = ["components", 0, "properties"];
  const value = (...path) => textAt(text, locateValue(root, path));

  test("finds nodes and entries", () => {
    assert.equal(nodeAt(root, "components", 1, "name")?.value, "db");
    assert.equal(nodeAt(root, "kind", "x"), undefined);
    assert.equal(entryAt(root, ...properties)?.key, "properties");
    assert.equal(entryAt(root, "components", 0), undefined);
  });

  test("locates a scalar, and its key", () => {
    assert.equal(value(...properties, "image"), "nginx");
    assert.equal(textAt(text, locateKey(root, [...properties, "image"])), "image");
  });

  test("locates a map or an empty value at its key", () => {
    assert.equal(value(...properties), "properties");
    assert.equal(value(...properties, "empty"), "empty");
  });

  test("locates an item and the root at their first line", () => {
    assert.equal(value("components", 1), "name: db");
    assert.equal(value(), "kind: Application");
  });

  test("locates what is missing at the deepest key that exists", () => {
    assert.equal(value(...properties, "ports", 0), "properties");
    assert.equal(value("components", 1, "type"), "name: db");
  });

  test("gives the path at a key, a value and an anchor", () => {
    assert.deepEqual(pathAt(root, text.indexOf("image")), [...properties, "image"]);
    assert.deepEqual(pathAt(root, text.indexOf("db") + 2), ["components", 1, "name"]);
    assert.deepEqual(pathAt(root, text.indexOf("limits")), [...properties, "limits"]);
    assert.deepEqual(pathAt(root, text.indexOf("cpu")), ["shared", "cpu"]);
  });
});
