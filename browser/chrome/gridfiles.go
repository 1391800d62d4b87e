package chrome

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/webskiff/webskiff/browser/chrome/internal/cdp"
	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/files"
)

const chunkBytes = 1 << 20

// bringHome copies a finished download from a grid's node, and then reports it.
func (b *instance) bringHome(id string, d *download) {
	var file *os.File
	var err error
	// The name is taken under the lock, so that two files cannot get the same one.
	b.engine.locked(func() {
		var path string
		if path, err = files.DownloadPath(d.view.storage.DownloadDir, d.name, func(string) bool { return false }); err == nil {
			file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		}
	})
	ended := engine.Event{Kind: engine.DownloadEnded, URL: d.address}
	if err == nil {
		if err = errors.Join(b.readFile(context.Background(), b.downloadDir+"/"+id, file), file.Close()); err != nil {
			_ = os.Remove(file.Name())
		}
	}
	if err != nil {
		ended.Text = fmt.Sprint("the file could not be fetched from the grid: ", err)
	} else {
		ended.Path = file.Name()
	}
	b.engine.locked(func() { b.endDownload(id, ended) })
}

// readFile streams a file from the browser's machine, through a file field in a blank page. Unlike a
// grid's managed downloads, that needs no setting on the node, and holds no whole file in memory.
func (b *instance) readFile(ctx context.Context, path string, to io.Writer) (err error) {
	var got struct {
		TargetID, SessionID, UUID string
		Result                    struct{ ObjectID string }
	}
	step := func(method string, params cdp.Params) {
		if err == nil {
			err = b.Call(ctx, got.SessionID, method, params, &got)
		}
	}
	step("Target.createTarget", cdp.Params{"url": blankAddress, "background": true})
	b.readers.Store(got.TargetID, true)
	defer b.readers.Delete(got.TargetID)
	reader := cdp.Params{"targetId": got.TargetID}
	defer func() { b.Start("", "Target.closeTarget", reader) }()
	step("Target.attachToTarget", cdp.Params{"targetId": got.TargetID, "flatten": true})
	step("Runtime.evaluate", cdp.Params{"expression": "field = document.createElement('input'), field.type = 'file', field"})
	step("DOM.setFileInputFiles", cdp.Params{"objectId": got.Result.ObjectID, "files": []string{path}})
	step("Runtime.evaluate", cdp.Params{"expression": "field.files[0]"})
	step("IO.resolveBlob", cdp.Params{"objectId": got.Result.ObjectID})
	for isOver := false; err == nil && !isOver; {
		var chunk struct {
			Data               string
			Base64Encoded, EOF bool
		}
		err = b.Call(ctx, got.SessionID, "IO.read", cdp.Params{"handle": "blob:" + got.UUID, "size": chunkBytes}, &chunk)
		data := []byte(chunk.Data)
		if err == nil && chunk.Base64Encoded {
			data, err = base64.StdEncoding.DecodeString(chunk.Data)
		}
		_, unwritten := to.Write(data)
		err, isOver = cmp.Or(err, unwritten), chunk.EOF
	}
	return err
}
