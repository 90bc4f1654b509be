import (
	"vela/builtin"
	"vela/kube"
)

announce: {
	type:        "workflow-step"
	description: "Records a release in a ConfigMap, and says so in the step's status."
}

template: {
	record: kube.#Apply & {
		$params: value: {
			apiVersion: "v1"
			kind:       "ConfigMap"
			metadata: {
				name:      "\(context.name)-release"
				namespace: context.namespace
			}
			data: note: parameter.note
		}
	}

	say: builtin.#Message & {
		$params: message: "Released \(context.name): \(parameter.note)"
	}

	parameter: {
		// +usage=What is new in this release
		note: string
	}
}
