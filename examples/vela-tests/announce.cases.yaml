version: 1
definition: announce
cases:
  - name: records the release, and says so
    properties: { note: faster search }
    context: { name: shop, namespace: production }
    expect:
      calls:
        record:
          value:
            metadata: { name: shop-release, namespace: production }
            data: { note: faster search }
      message: "Released shop: faster search"
