package transport

import (
	"context"
	"errors"
	"time"
)

// lastWords is how long the far side may take to read a message once the program is ending.
const lastWords = time.Second

// Until returns a connection whose writes give up soon after ctx ends. A write to a pipe that nobody
// reads cannot be interrupted, and would keep the program from ending.
func Until(ctx context.Context, conn Conn) Conn {
	gaveUp, giveUp := context.WithCancelCause(context.Background())
	return &until{conn, ctx, gaveUp, giveUp}
}

type until struct {
	Conn
	ending, gaveUp context.Context
	giveUp         context.CancelCauseFunc
}

func (u *until) Write(message []byte) error {
	if err := context.Cause(u.gaveUp); err != nil {
		return err
	}
	written := make(chan error, 1)
	go func() { written <- u.Conn.Write(message) }()
	select {
	case err := <-written:
		return err
	case <-u.ending.Done():
	}
	select {
	case err := <-written:
		return err
	case <-time.After(lastWords):
		u.giveUp(errors.New("the other side does not read"))
		return context.Cause(u.gaveUp)
	}
}
