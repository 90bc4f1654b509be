version: 1
definition: web
cases:
  - name: runs two pods behind a Service
    properties: { image: "shop:1" }
    context: { name: front }
    expect:
      output:
        spec:
          replicas: 2
          template:
            spec:
              containers: [{ name: front, image: "shop:1" }]
      outputs:
        service:
          spec: { type: ClusterIP, ports: [{ port: 80 }] }
      details: { address: "front:80" }

  - name: is not healthy before a pod is ready
    properties: { image: "shop:1" }
    expect:
      healthy: false
      message: 0 of 2 pods ready

  - name: is healthy once all pods are ready
    properties: { image: "shop:1", replicas: 3 }
    live:
      output:
        status: { readyReplicas: 3 }
    expect:
      healthy: true
      message: 3 of 3 pods ready

  - name: is not healthy while a new pod fails
    properties: { image: "shop:2" }
    live:
      output:
        status: { readyReplicas: 2, unavailableReplicas: 1 }
    expect:
      healthy: false

  - name: refuses an unknown way to expose it
    properties: { image: "shop:1", expose: Everywhere }
    expect:
      error: expose must be
