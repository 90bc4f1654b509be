# Frozen: every release must open and pass this file as it is. Cases for a new key go in a new file.
version: 1
definition: shelf
x-small: &small { rows: 1 }
cases:
  - name: a component
    description: It has all that a component's case can have.
    properties: *small
    context: { name: hall, appName: library }
    live:
      output: { status: { books: 12 } }
      outputs: { index: { status: { built: true } } }
    expect:
      output: { spec: { rows: 1, owner: library, label: null } }
      outputs: { index: { metadata: { name: hall } } }
      healthy: true
      message: 12 books
      details: { books: 12 }
  - name: no expectation
  - name: an error
    properties: { rows: 10 }
    expect: { error: at most 9 }
---
version: 1
definition: paint
kind: trait
cases:
  - name: on a component
    workload:
      type: shelf
      name: hall
      properties: { rows: 2 }
      traits: [{ type: paint, properties: { side: back, colour: white } }]
    properties: { colour: red }
    expect:
      output: { metadata: { name: hall }, spec: { rows: 2, colours: { back: white, front: red } } }
  - name: on a manifest
    workload: { apiVersion: example.com/v1, kind: Door, spec: { height: 2 } }
    properties: { colour: red }
    expect:
      output: { kind: Door, spec: { height: 2, colours: { front: red } } }
---
version: 1
definition: paint
kind: policy
cases:
  - name: a policy
    properties: { colour: red }
    expect:
      output: { data: { colour: red } }
---
version: 1
definition: borrow
cases:
  - name: calls by name
    properties: { title: emma }
    returns:
      ask: { statusCode: 200, body: Monday }
    expect:
      calls: { ask: { url: "https://example.com/emma" }, stop: null }
      message: Due Monday
  - name: calls in order
    properties: { title: emma }
    returns:
      ask: { statusCode: 404, body: "" }
    expect:
      calls:
        - { name: ask, call: "http.#HTTPDo", effect: write, arguments: { method: GET } }
        - stop
      error: Not on the shelf
