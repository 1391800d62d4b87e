package tab

import (
	"context"
	"errors"
	"time"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/schema"
)

// Job is a call that has its place in a tab's queue. It must be run, once.
type Job = func(context.Context) (any, error)

// TakeTurn gives a job that needs no page the next place in the queue.
func (t *Tab) TakeTurn(job Job) Job {
	turn := t.queue.Take()
	return func(ctx context.Context) (result any, err error) {
		if !turn.Run(ctx, func() { result, err = job(ctx) }) {
			err = schema.Errorf(schema.Cancelled, "the call was cancelled before its turn")
		}
		return result, err
	}
}

// Task is the work of one call.
type Task struct {
	// Timeout is the caller's own, or 0.
	Timeout time.Duration
	Run     func(Call) (any, error)
	// Succeeded, if set, gets the result as the caller will, once the tab has been saved.
	Succeeded func(c Call, result any)
}

// Enqueue gives a task the next place in the queue. Neither its result nor its error holds a secret.
func (t *Tab) Enqueue(task Task) Job {
	return t.TakeTurn(func(ctx context.Context) (any, error) { return t.run(ctx, task) })
}

func (t *Tab) run(ctx context.Context, task Task) (any, error) {
	base, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	c := Call{Tab: t, timeout: task.Timeout, progress: &progress{base: base, started: time.Now()}}.Allowing(timeouts.Call)
	defer c.progress.stopTimers()
	t.update(func() { t.interrupt = interrupt })
	if ended := t.State().Ended; ended != nil {
		return nil, ended
	}
	t.Storage.ShareCookies()
	t.takeLocalStorage(ctx)
	result, err := task.Run(c)
	t.update(func() { t.dismissesDialogs = false })
	if errors.Is(err, engine.ErrCrashed) {
		// A call can fail ahead of the event that says why. The next one must find the crash known, to revive the page.
		_ = c.Overtime(timeouts.Cleanup).Until(hasCrashed)
	}
	if unsaved := t.Keep(); err == nil {
		result, err = t.tellUnsaved(result, unsaved)
	}
	if err != nil {
		failure := fail.Classify(c.Explain(err))
		failure.Message, failure.Delivered = t.Storage.Secrets.Hide(failure.Message), c.Delivered()
		return nil, failure
	}
	result = t.Storage.Secrets.HideIn(result)
	if task.Succeeded != nil {
		task.Succeeded(c, result)
	}
	return result, nil
}
