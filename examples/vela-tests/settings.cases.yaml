version: 1
definition: settings
cases:
  - name: hands the settings to a web component
    workload:
      type: web
      name: front
      properties: { image: "shop:1" }
    properties:
      values: { MODE: production, COLOUR: blue }
    expect:
      output:
        spec:
          template:
            spec:
              containers:
                - image: "shop:1"
                  envFrom: [{ configMapRef: { name: front-settings } }]
      outputs:
        settings:
          data: { MODE: production }
      message: 2 settings

  - name: leaves other containers alone
    workload:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: api }
      spec:
        template:
          spec:
            containers:
              - { name: proxy, image: "proxy:1" }
              - { name: api, image: "api:1" }
    properties:
      values: { MODE: test }
    expect:
      output:
        spec:
          template:
            spec:
              containers:
                - { name: proxy, envFrom: null }
                - { name: api, envFrom: [{ configMapRef: { name: api-settings } }] }
