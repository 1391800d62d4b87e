package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/webskiff/webskiff/agent/internal/node"
	"github.com/webskiff/webskiff/browser"
	"github.com/webskiff/webskiff/internal/plain"
	"github.com/webskiff/webskiff/internal/secret"
	"github.com/webskiff/webskiff/internal/turns"
	"github.com/webskiff/webskiff/schema"
)

const (
	maxSteps       = 10_000
	maxScreenshots = 100
	maxOutline     = 6000
)

// step is one line of steps.jsonl. It holds no typed text, which may be a password.
type step struct {
	Method  string          `json:"method"`
	Target  json.RawMessage `json:"target,omitempty"`
	OK      bool            `json:"ok"`
	URL     string          `json:"url,omitempty"`
	Message string          `json:"message,omitempty"`
	Nearest []string        `json:"nearest,omitempty"`
	Diff    string          `json:"diff,omitempty"`
	Ms      int64           `json:"ms"`

	call       asked
	checkpoint *Checkpoint
	// found is what was there, if the checkpoint did not hold.
	found   string
	picture *schema.File
	// mayBeForged says that the picture may show the script's own doing.
	mayBeForged bool
}

// observer stands between a script and its browsers, and takes its calls one at a time.
type observer struct {
	pool    *browser.Pool
	options Options
	secrets *secret.Set

	// queue guards the fields below: only the call whose turn it is touches them.
	queue turns.Queue

	began time.Time
	steps []step
	start *view
	// hasActed says that the script has done something since the start page loaded.
	hasActed bool
	// ends are the pages that were open at the end, or else the one that was closed last. The first is pictured.
	ends []view
	// evaluated is all the code that the script ran in pages.
	evaluated   string
	provenances map[string]provenance
	downloads   []download
	pictures    int
	// latest is the browser of the last call, which outline, words and picture show.
	latest, outline string
	words           *schema.Words
	picture         *schema.File
}

func (o *observer) Enqueue(method *schema.Method, params json.RawMessage) (browser.Job, error) {
	turn := o.queue.Take()
	return func(ctx context.Context) (result any, err error) {
		// A cancelled call keeps its turn, as it is a step of the run too.
		turn.Run(context.WithoutCancel(ctx), func() {
			if len(o.steps) >= maxSteps {
				err = schema.Errorf(schema.TooLarge, "a verified script makes at most %d calls", maxSteps)
				return
			}
			result, err = o.handle(ctx, method, params)
		})
		return result, err
	}, nil
}

// asked holds the parameters that the gate looks at, of any method.
type asked struct {
	schema.CheckpointParams
	Script string
	Args   json.RawMessage
	Proxy  string
	Gone   bool
	Form   []schema.FormField `json:"fields"`
}

func (o *observer) handle(ctx context.Context, method *schema.Method, params json.RawMessage) (any, error) {
	var call asked
	_ = json.Unmarshal(params, &call) // the pool names what is wrong with them
	before := o.prepare(ctx, method, call)
	started := time.Now()
	result, err := o.forward(ctx, method, params, call)
	if method == schema.Initialize.Method {
		return result, err
	}
	outcome := schema.Outcome{OK: err == nil}
	if _ = json.Unmarshal([]byte(plain.JSON(result)), &outcome); err != nil {
		outcome.Message = err.Error()
	}
	taken := step{call: call, Method: method.Name, OK: outcome.OK, URL: outcome.URL, Message: outcome.Message, Diff: outcome.Diff, Ms: time.Since(started).Milliseconds()}
	if call.Target != nil {
		taken.Target = json.RawMessage(plain.JSON(call.Target))
	}
	taken.Nearest, o.latest = o.nearest(ctx, call, outcome), cmp.Or(outcome.Browser, o.latest)
	if o.follow(ctx, method, call, before, outcome); method == schema.PageCheckpoint.Method {
		page := o.see(ctx, call.Browser)
		taken.checkpoint, taken.picture, taken.mayBeForged = o.assess(ctx, page, call.CheckpointParams, outcome), o.capture(ctx, call.Browser), o.forgery(page) != ""
		if !outcome.OK {
			taken.found = o.found(page, call.CheckpointParams)
		}
	}
	o.steps = append(o.steps, taken)
	return result, err
}

func (o *observer) forward(ctx context.Context, method *schema.Method, params json.RawMessage, call asked) (any, error) {
	switch confined := o.options.Confined; {
	case confined && call.Proxy != "":
		return nil, schema.Errorf(schema.InvalidParams, "this script may not choose a proxy, which could stand in for any site")
	case confined && call.Script != "" && len(o.options.Secrets) > 0:
		return nil, schema.Errorf(schema.InvalidParams, "a script that is given secrets may run no code in a page, which could read them; use text, look, snapshot or html")
	}
	job, err := o.pool.Enqueue(method, o.withSecret(method, params))
	if err != nil {
		return nil, err
	}
	return job(ctx)
}

// withSecret puts the value in where a script types a token, under the operator's own origins.
func (o *observer) withSecret(method *schema.Method, params json.RawMessage) json.RawMessage {
	var fields map[string]any
	if !method.Is(schema.TypesText) || json.Unmarshal(params, &fields) != nil {
		return params
	}
	for _, each := range o.options.Secrets {
		if fields["text"] == node.Token(each.Name) {
			fields["text"], fields["secret"] = each.Value, each.SecretRef
			return json.RawMessage(plain.JSON(fields))
		}
	}
	return params
}

func (o *observer) see(ctx context.Context, id string) view {
	got, _ := schema.PageText.Call(ctx, o.pool, schema.ContentParams{Call: schema.Call{Browser: id}})
	return view{id, got.URL, got.Content, o.provenances[id]}
}

func (o *observer) capture(ctx context.Context, id string) *schema.File {
	if o.pictures++; o.pictures > maxScreenshots {
		return nil
	}
	return o.screenshot(ctx, id)
}

func (o *observer) screenshot(ctx context.Context, id string) *schema.File {
	file, err := schema.PageScreenshot.Call(ctx, o.pool, schema.ScreenshotParams{Call: schema.Call{Browser: id}})
	if err != nil {
		return nil
	}
	return &file
}

// seeLast takes a page as it is left.
func (o *observer) seeLast(ctx context.Context, id string) {
	if look, err := schema.PageLook.Call(ctx, o.pool, schema.LookParams{Call: schema.Call{Browser: id, ForModel: true}, MaxChars: new(maxOutline)}); err == nil {
		o.ends, o.outline, o.words, o.picture = []view{o.see(ctx, id)}, look.URL+"\n"+look.Outline, look.Words, o.screenshot(ctx, id)
	}
}

func (o *observer) seeEnd(ctx context.Context) {
	open := o.openBrowsers(ctx)
	if len(open) > 0 && !slices.Contains(open, o.latest) {
		o.latest = open[len(open)-1]
	}
	o.seeLast(ctx, o.latest)
	for _, id := range open {
		if id != o.latest {
			o.ends = append(o.ends, o.see(ctx, id))
		}
	}
}

func (o *observer) openBrowsers(ctx context.Context) (ids []string) {
	listing, _ := schema.BrowserList.Call(ctx, o.pool, schema.None{})
	for _, each := range listing.Browsers {
		ids = append(ids, each.Browser)
	}
	return ids
}
