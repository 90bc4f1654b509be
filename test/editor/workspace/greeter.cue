greeter: {
	type:        "component"
	description: "Answers every request with a greeting."
	attributes: {
		workload: definition: {apiVersion: "apps/v1", kind: "Deployment"}
		status: customStatus: #"""
			message: "Greeting visitors"
			"""#
	}
}
template: {
	output: {
		apiVersion: "apps/v1"
		kind:       "Deployment"
		spec: {
			replicas: parameter.copies
			selector: matchLabels: app: context.name
			template: {
				metadata: labels: app: context.name
				spec: containers: [{name: "main", image: "greeter:1", args: [parameter.greeting]}]
			}
		}
	}
	parameter: {
		// +usage=What visitors are told
		greeting: *"hello" | string
		copies:   *2 | int
	}
}
