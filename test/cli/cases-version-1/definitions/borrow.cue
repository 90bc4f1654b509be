import (
	"vela/builtin"
	"vela/http"
)

borrow: type: "workflow-step"

template: {
	ask: http.#HTTPDo & {
		$params: {
			method: "GET"
			url:    "https://example.com/\(parameter.title)"
		}
	}
	if ask.$returns.statusCode != _|_ {
		if ask.$returns.statusCode == 200 {
			say: builtin.#Message & {$params: message: "Due \(ask.$returns.body)"}
		}
		if ask.$returns.statusCode != 200 {
			stop: builtin.#Fail & {$params: message: "Not on the shelf"}
		}
	}
	parameter: title: string
}
