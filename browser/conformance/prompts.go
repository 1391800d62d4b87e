package conformance

import (
	"os"
	"path/filepath"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/internal/verdict"
	"github.com/webskiff/webskiff/schema"
)

var promptChecks = []check{
	{"dialogs", func(t *trial) {
		t.open("/prompts.html")
		for _, each := range []struct {
			kind   string
			accept bool
			shows  string
		}{{"alert", true, "alert gave undefined"}, {"confirm", false, "confirm gave false"}, {"prompt", true, "prompt gave Ada"}} {
			dialog := t.click(each.kind).Dialog
			verdict.Expect(dialog != nil && dialog.Type == each.kind && dialog.Message == "Well?", "%s gave the dialog %+v", each.kind, dialog)
			answer := schema.DialogParams{Call: t.page, Accept: each.accept, Text: new("Ada")}
			if each.kind == "prompt" && t.bench.driver.Can(engine.ExtensionLimits) {
				_, err := schema.PageDialog.Call(t.ctx, t.bench.pool, answer)
				verdict.Expect(isKind(err, schema.Unsupported), "an answer that came too late should be refused, and gave: %v", err)
				t.click(each.kind)
			} else {
				act(t, schema.PageDialog, answer)
			}
			t.shows(each.shows)
		}
	}},
	{"uploads", func(t *trial) {
		path := filepath.Join(t.bench.dir, "a note.txt")
		verdict.Check(os.WriteFile(path, []byte("twelve bytes"), 0o600))
		t.open("/prompts.html")
		act(t, schema.PageUpload, schema.UploadParams{TargetParams: t.named("Attach"), Files: []string{path}})
		act(t, schema.PageWait, schema.WaitParams{Call: t.page, Text: "a note.txt holds twelve bytes"})
	}},
	{"downloads", func(t *trial) {
		_, err := t.tryOpen(schema.OpenParams{URL: "/links.html", StorageSettings: schema.StorageSettings{DownloadDir: t.bench.dir}})
		t.needs(engine.Downloads, err)
		download := t.click("Report").Download
		verdict.Expect(download != nil && download.Path == filepath.Join(t.bench.dir, "report.csv"), "the download is %+v", download)
		verdict.Expect(string(verdict.Must(os.ReadFile(download.Path))) == "a,b\n", "the file's content differs")
	}},
	{"authentication", func(t *trial) {
		for _, each := range []struct {
			password string
			status   int
		}{{"mistaken", 401}, {"analytical", 200}} {
			opened, err := t.tryOpen(schema.OpenParams{URL: "/guarded", Credentials: &schema.Credentials{Username: "ada", Password: each.password}})
			t.limitedBy(engine.ExtensionLimits, err)
			verdict.Expect(opened.Status == each.status, "the status should be %d, and is %d", each.status, opened.Status)
		}
	}},
}
