package schema

import (
	"errors"
	"strings"
)

// maxFormFields bounds one page.fillForm.
const maxFormFields = 100

// FillFormParams give several fields their values.
type FillFormParams struct {
	Call
	// Set in this order, each as page.fill would. A checkbox, switch or radio button takes true or false.
	Fields []FormField `json:"fields" jsonschema:"minItems=1"`
	// Then send the form that holds the last field.
	Submit bool `json:"submit,omitempty"`
}

func (p FillFormParams) check() error {
	if len(p.Fields) > maxFormFields {
		return errors.New("give at most 100 fields")
	}
	return nil
}

// FormField is one field of a form, and its value.
type FormField struct {
	Target Target `json:"target"`
	Text   string `json:"text"`
}

// Checked reads the text as the state of a toggle. It is nil for words that name none.
func (f FormField) Checked() *bool {
	switch strings.ToLower(strings.TrimSpace(f.Text)) {
	case "true", "on", "yes", "checked":
		return new(true)
	case "false", "off", "no", "unchecked":
		return new(false)
	}
	return nil
}
