package correlate

import "fmt"

// A Reason is a kind of cause for which a row was not compared.
type Reason string

// OtherOperator is the reason of a row whose type is none of the operators.
const OtherOperator Reason = "other operator"

const (
	otherCore   Reason = "other core"
	notRecorded Reason = "not recorded"
	otherFormat Reason = "format"
	otherType   Reason = "type"
	otherShape  Reason = "shape"
	broadcast   Reason = "broadcast"
	extraInput  Reason = "extra input"
	refused     Reason = "refused"
	ambiguous   Reason = "ambiguous"
	unreadable  Reason = "unreadable"
)

// A Skip is a row that was not compared.
type Skip struct {
	Line int `json:"line"`
	// Type is the profile's name for the operator.
	Type   string `json:"type"`
	Reason Reason `json:"reason"`
	Detail string `json:"detail,omitempty"`
}

func skip(reason Reason, format string, args ...any) *Skip {
	return &Skip{Reason: reason, Detail: fmt.Sprintf(format, args...)}
}
