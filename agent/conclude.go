package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/schema"
)

// claimable are the statuses that a model may ask for. Only complete has to be earned.
var claimable = []string{schema.Complete, schema.NeedsLogin, schema.NeedsInput, schema.Blocked}

// maxRejections is how often a claim that does not hold is sent back to the model.
const maxRejections = 2

// claim is what a run says of its work: the arguments of the tool done.
type claim struct {
	Status   string              `json:"status,omitempty"`
	Answer   string              `json:"answer,omitempty"`
	Evidence quotes              `json:"evidence,omitempty"`
	Data     json.RawMessage     `json:"data,omitempty"`
	Derived  []schema.Derivation `json:"derived,omitempty"`
	// Shows is text that the run's work brought to the page, and Gone is text that it took away.
	Shows string `json:"shows,omitempty"`
	Gone  string `json:"gone,omitempty"`
	// isComputed says that a script returned Data, and so gave no quotes for it.
	isComputed bool
}

// quotes are each a bare string, or an object that may also name the address.
type quotes []schema.Evidence

func (q *quotes) UnmarshalJSON(data []byte) error {
	var items []json.RawMessage
	err := json.Unmarshal(data, &items)
	for _, item := range items {
		var each schema.Evidence
		if json.Unmarshal(item, &each.Quote) != nil {
			err = cmp.Or(err, json.Unmarshal(item, &each))
		}
		*q = append(*q, each)
	}
	return err
}

func (r *run) readWholePage(ctx context.Context) {
	if look, err := schema.PageLook.Call(ctx, r.browsers, schema.LookParams{Call: schema.Call{Browser: r.page, ForModel: true}, MaxChars: new(1)}); err == nil {
		r.record.noteRead(look.Place, look.Words, messageOf(look.Dialog))
	}
}

func (r *run) conclude(ctx context.Context, arguments json.RawMessage) (observation, error) {
	var claimed claim
	err := json.Unmarshal(arguments, &claimed)
	if claimed.Status = cmp.Or(claimed.Status, schema.Complete); err != nil || !slices.Contains(claimable, claimed.Status) {
		return observation{}, invalid("done takes a status (%s), an answer as text, and evidence as a list of quotes", strings.Join(claimable, ", "))
	}
	if r.setAnswer(claimed.Answer); claimed.Status != schema.Complete {
		return observation{ok: true}, end(claimed.Status, "%s", cmp.Or(claimed.Answer, "the model gave no reason"))
	}
	faults := r.awaitEffects(ctx, claimed)
	if r.record.changes > 0 && len(claimed.Evidence) > 0 {
		// A quote may join a line that changed to one beside it, which no diff has given together.
		r.readWholePage(ctx)
	}
	arrived, err := r.hasArrived(ctx)
	if err != nil {
		return observation{}, err
	}
	faults = append(faults, r.verify(claimed, len(faults) == 0, arrived)...)
	if r.rejections++; len(faults) > 0 && r.rejections <= maxRejections {
		return observation{text: "Not accepted: " + strings.Join(faults, "; ") + ". Correct that and call done again, without repeating an action."}, nil
	}
	if r.hooks.Until != nil && !arrived {
		faults = append(faults, "until did not accept the final address")
	}
	if len(faults) > 0 {
		return observation{}, end(schema.Unverified, "%s", strings.Join(faults, "; "))
	}
	r.accepted = claimed
	return observation{ok: true}, end(schema.Complete, "%s", schema.Complete)
}

// setAnswer also forgets what an earlier claim left in the result.
func (r *run) setAnswer(answer string) {
	result := &r.result
	result.Answer, result.Data, result.DataError, result.Derived, result.Evidence = answer, nil, "", nil, []schema.Evidence{}
}

// awaitEffects asks the live page about shows and gone. That also puts them in the journal, and so in the script.
func (r *run) awaitEffects(ctx context.Context, claimed claim) (faults []string) {
	page := schema.Call{Browser: r.page, TimeoutMs: 2000}
	if claimed.Shows != "" {
		if outcome, _ := schema.PageCheckpoint.Call(ctx, r.browsers, schema.CheckpointParams{Call: page, Name: "done", Text: claimed.Shows}); !outcome.OK {
			faults = append(faults, fmt.Sprintf("the page does not show %.200q", claimed.Shows))
		}
	}
	if claimed.Gone != "" {
		if outcome, _ := schema.PageWait.Call(ctx, r.browsers, schema.WaitParams{Call: page, Text: claimed.Gone, Gone: true}); !outcome.OK {
			faults = append(faults, fmt.Sprintf("the page still shows %.200q", claimed.Gone))
		}
	}
	return faults
}

// verify holds a claim against what the run read, puts what stands into the result, and returns what does not.
// hasEffects says that the live page agrees with its shows and gone, and hasArrived that until accepted the address.
func (r *run) verify(claimed claim, hasEffects, hasArrived bool) (faults []string) {
	result := &r.result
	cited := slices.Clone(claimed.Evidence)
	for _, derivation := range claimed.Derived {
		for _, quote := range derivation.From {
			cited = append(cited, schema.Evidence{Quote: quote})
		}
	}
	for _, each := range cited {
		if found, fault := r.record.find(each); fault != "" {
			faults = append(faults, fmt.Sprintf("the quote %.200q %s", each.Quote, fault))
		} else if !slices.Contains(result.Evidence, found) {
			result.Evidence = append(result.Evidence, found)
		}
	}
	if fault := r.record.effectFault(claimed, r.url); fault != "" {
		faults = append(faults, fault)
	} else if claimed.Shows != "" && hasEffects {
		result.Evidence = append(result.Evidence, schema.Evidence{Quote: claimed.Shows, URL: r.url})
	}
	switch isBare := len(cited) == 0 && claimed.Shows == "" && claimed.Gone == ""; {
	case isBare && !hasArrived:
		faults = append(faults, "the answer came with no evidence")
	case isBare && (r.output != nil || r.record.changes == 0):
		faults = append(faults, "the answer came with no evidence; until stands for it only in a run that acted, and gives no data")
	}
	if r.output == nil {
		return faults
	}
	if result.Data, result.DataError = r.output.check(claimed.Data); result.DataError != "" {
		return append(faults, "data does not fit the output schema: "+result.DataError)
	}
	result.Derived, claimed.Data, claimed.Evidence = claimed.Derived, result.Data, result.Evidence
	return append(faults, r.record.dataFaults(claimed, r.output.choices)...)
}

func (r *run) hasArrived(ctx context.Context) (bool, error) {
	if _ = r.locate(ctx); r.hooks.Until == nil {
		return false, nil
	}
	arrived, err := r.hooks.Until(ctx, r.url)
	return arrived, fromHook("until", err)
}
