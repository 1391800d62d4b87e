package webkitgtk

import (
	"errors"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

type gError struct {
	_       uint32 // the domain
	code    int32
	message *byte
}

type gList struct {
	data ptr
	next *gList
}

// at reads a pointer that C passed to a callback.
func at[T any](address ptr) *T {
	return *(**T)(unsafe.Pointer(&address))
}

// takeError converts and frees a GError.
func takeError(failure *gError) error {
	if failure == nil {
		return nil
	}
	defer c.GErrorFree(failure)
	return errors.New(unix.BytePtrToString(failure.message))
}

// takeString converts and frees a string that the caller owns.
func takeString(text *byte) string {
	defer c.GFree(unsafe.Pointer(text))
	return unix.BytePtrToString(text)
}

// stringArray returns a NULL-terminated array of C strings.
func stringArray(texts ...string) []*byte {
	var array []*byte
	for _, text := range texts {
		array = append(array, unsafe.StringData(text+"\x00"))
	}
	return append(array, nil)
}

// signalHandler gets a signal's first arguments. Those that the signal lacks are garbage, as is
// the upper half of a 32-bit one.
type signalHandler func(first, second, third ptr) ptr

// handled is what a handler returns to keep WebKit from its default.
const handled = 1

// purego never frees a callback, so a few fixed ones dispatch on their user data. The maps belong
// to the main thread.
var (
	lastHandle     ptr
	signalHandlers = map[ptr]signalHandler{}
	asyncHandlers  = map[ptr]func(result ptr){}

	onSignal = purego.NewCallback(func(handle, first, second, third ptr) ptr {
		return signalHandlers[handle](first, second, third)
	})
	onDisconnect = purego.NewCallback(func(handle ptr) { delete(signalHandlers, handle) })
	onAsyncReady = purego.NewCallback(func(_, result, handle ptr) {
		ready := asyncHandlers[handle]
		delete(asyncHandlers, handle)
		ready(result)
	})
	onIdle = purego.NewCallback(func() ptr {
		posted.Lock()
		job := posted.jobs[0]
		posted.jobs = posted.jobs[1:]
		posted.Unlock()
		job()
		return 0
	})
)

func connect(instance ptr, signal string, handler signalHandler) {
	// Swapping puts the user data first, so one callback fits signals of every length.
	const swapped = 2
	lastHandle++
	signalHandlers[lastHandle] = handler
	c.GSignalConnectData(instance, signal, onSignal, lastHandle, onDisconnect, swapped)
}

// notify connects a handler that takes and returns nothing.
func notify(instance ptr, signal string, handler func()) {
	connect(instance, signal, func(_, _, _ ptr) ptr {
		handler()
		return 0
	})
}

// whenReady returns the user data that makes onAsyncReady call ready.
func whenReady(ready func(result ptr)) ptr {
	lastHandle++
	asyncHandlers[lastHandle] = ready
	return lastHandle
}

// finish calls the second half of an asynchronous function.
func finish[R any](second func(source, result ptr, failure **gError) R, source, result ptr) (R, error) {
	var failure *gError
	value := second(source, result, &failure)
	return value, takeError(failure)
}

// runLoop runs GTK with room on the goroutine's stack. JavaScriptCore's collector stops this thread
// with a signal whose handler runs on whatever stack is in use, and would write past the end of a
// small one. Go doubles a stack to fit the ballast, and does not shrink one that is a quarter full.
//
//go:noinline
func runLoop() {
	var ballast [80 << 10]byte
	touch(ballast[:])
	c.GtkMain()
	touch(ballast[:])
}

//go:noinline
func touch(room []byte) { clear(room) }

var posted struct {
	sync.Mutex
	jobs []func()
}

// post may be called from any thread.
func post(job func()) {
	const defaultPriority = 0
	posted.Lock()
	posted.jobs = append(posted.jobs, job)
	posted.Unlock()
	c.GIdleAddFull(defaultPriority, onIdle, 0, 0)
}
