package agent

import "github.com/webskiff/webskiff/schema"

// Fields are masked one by one: a secret may be any word, such as a status or a field's name.

func (r *run) hide(texts ...*string) {
	for _, text := range texts {
		*text = r.dialogue.secrets.Hide(*text)
	}
}

func (r *run) hiddenStep(step schema.Step) schema.Step {
	if !isBuiltIn(step.Tool) && !step.Replayed {
		r.hide(&step.Tool)
	}
	r.hide(&step.URL, &step.Result)
	step.Arguments = r.dialogue.secrets.HideInJSON(step.Arguments)
	return step
}

// hiddenResult masks early steps again, as a secret may have become known after them.
func (r *run) hiddenResult() schema.RunResult {
	result := r.result
	r.hide(&result.Answer, &result.DataError, &result.FinalURL, &result.Error, &result.Script)
	result.Data = r.dialogue.secrets.HideInJSON(result.Data)
	for i := range result.Steps {
		result.Steps[i] = r.hiddenStep(result.Steps[i])
	}
	for i := range result.Evidence {
		r.hide(&result.Evidence[i].Quote, &result.Evidence[i].URL)
	}
	for _, each := range result.Derived {
		for i := range each.From {
			r.hide(&each.From[i])
		}
	}
	for i := range result.Warnings {
		r.hide(&result.Warnings[i])
	}
	if result.Replay != nil {
		r.hide(&result.Replay.Stopped)
	}
	for i := range result.Downloads {
		r.hide(&result.Downloads[i].URL, &result.Downloads[i].Path, &result.Downloads[i].Error)
	}
	return result
}
