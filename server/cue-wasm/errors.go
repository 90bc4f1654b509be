package main

import (
	"errors"
	"fmt"

	cueerrors "cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/token"
)

type position struct {
	File   string `json:"file"`
	Offset int    `json:"offset"`
}

type cueError struct {
	Message   string     `json:"message"`
	Path      []string   `json:"path"`
	Positions []position `json:"positions"`
}

type failable struct {
	Errors []cueError `json:"errors"`
}

func positionOf(pos token.Pos) *position {
	if !pos.IsValid() {
		return nil
	}
	return &position{pos.Filename(), pos.Offset()}
}

// failed lists every error in err, which may be nil.
func failed(err error) failable {
	list := []cueError{}
	for _, each := range cueerrors.Errors(cueerrors.Sanitize(promote(err))) {
		found := cueError{message(each), append([]string{}, each.Path()...), []position{}}
		for _, pos := range cueerrors.Positions(each) {
			found.Positions = append(found.Positions, *positionOf(pos))
		}
		list = append(list, found)
	}
	return failable{list}
}

// promote finds CUE's own error under the wrapping that other libraries add.
func promote(err error) cueerrors.Error {
	var inner cueerrors.Error
	if err == nil || errors.As(err, &inner) {
		return inner
	}
	return cueerrors.Newf(token.NoPos, "%v", err)
}

// message joins an error's words with those of its causes, leaving out their paths.
func message(err error) string {
	own, ok := err.(cueerrors.Error)
	if !ok {
		return err.Error()
	}
	pattern, args := own.Msg()
	text := fmt.Sprintf(pattern, args...)
	cause := errors.Unwrap(err)
	switch {
	case cause == nil:
		return text
	case text == "":
		return message(cause)
	}
	return text + ": " + message(cause)
}
