package chrome

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/internal/proc"
	"github.com/webskiff/webskiff/rpc/transport"
)

func candidates() (paths []string) {
	switch runtime.GOOS {
	case "darwin":
		for _, name := range []string{"Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"} {
			for _, root := range []string{"/", os.Getenv("HOME")} {
				paths = append(paths, filepath.Join(root, "Applications", name+".app", "Contents", "MacOS", name))
			}
		}
	case "windows":
		for _, name := range []string{`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`, `BraveSoftware\Brave-Browser\Application\brave.exe`} {
			for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"} {
				paths = append(paths, filepath.Join(os.Getenv(root), name))
			}
		}
	default:
		paths = []string{"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge", "microsoft-edge-stable", "brave-browser", "brave"}
	}
	return paths
}

func findBrowser(given string) (string, error) {
	if given = cmp.Or(given, os.Getenv("WEBSKIFF_CHROME")); given != "" {
		path, err := exec.LookPath(given)
		if err != nil {
			return "", fmt.Errorf("%w: the browser that WEBSKIFF_CHROME or -o path names cannot be run (%w)", engine.ErrUnavailable, err)
		}
		return path, nil
	}
	for _, name := range candidates() {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%w: no Chrome, Chromium, Edge or Brave was found. Install one (on Debian, apt install chromium), or set WEBSKIFF_CHROME to its path", engine.ErrUnavailable)
}

// noRequest is an address that fails before the network is asked.
const noRequest = "about:blank"

// localFlags are for a browser on this machine. A grid's driver needs a first window, and its nodes
// may have resolver rules of their own.
var localFlags = []string{
	"--no-startup-window", "--remote-debugging-pipe", "--host-resolver-rules=MAP " + nowhere + " ~NOTFOUND",
	// Left to itself, V8 grows its young generation by 70 MiB, and after a busy page keeps hundreds of MiB of old pages.
	"--js-flags=--max-semi-space-size=8 --heap-growing-percent=50",
	// On Windows, Chrome in an elevated shell and Edge in a compatibility layer would start anew, without our pipes.
	"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch",
}

var commonFlags = []string{
	"--no-first-run", "--no-default-browser-check", "--disable-search-engine-choice-screen",
	// Nothing goes out that a page did not ask for.
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-domain-reliability", "--no-pings",
	"--disable-client-side-phishing-detection", "--disable-breakpad", "--disable-default-apps", "--disable-extensions",
	"--disable-component-extensions-with-background-pages", "--disable-field-trial-config", "--metrics-recording-only",
	// Chrome asks for components and for Google's accounts whatever the switches above say.
	"--component-updater=url-source=" + noRequest, `--gaia-config-contents={"urls":{"list_accounts_url":{"url":"` + noRequest + `"}}}`,
	// The first two would keep a process ready for the address bar.
	"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,Translate,OptimizationHints,MediaRouter,AutofillServerCommunication,NetworkTimeServiceQuerying,HttpsUpgrades,PaintHolding,BackForwardCache,SpareRendererForSitePerProcess",
	// Otherwise Chrome starts a process after three minutes, to grade the machine for its own language model.
	"--optimization-guide-performance-class=2",
	// A page that nobody looks at keeps running, and asks nothing of the desktop.
	"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
	"--disable-hang-monitor", "--disable-prompt-on-repost", "--disable-smooth-scrolling", "--allow-pre-commit-input",
	"--password-store=basic", "--use-mock-keychain", "--force-color-profile=srgb", "--disable-dev-shm-usage",
}

// fenceFlags send WebRTC through the proxy like all else. They hold for a whole browser.
var fenceFlags = []string{"--webrtc-ip-handling-policy=disable_non_proxied_udp", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp"}

// A headless Chrome reports no mouse, and pages would serve their touch layout.
var headlessFlags = []string{"--headless", "--mute-audio", "--deny-permission-prompts", "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4"}

// launch starts a browser that leaves when its pipe closes. Without dataDir it keeps nothing.
func launch(s settings, path, dataDir string, flags ...string) (link, error) {
	scratch, err := proc.Scratch()
	if err != nil {
		return link{}, err
	}
	dataDir = cmp.Or(dataDir, filepath.Join(scratch, "data"))
	flags = slices.Concat(commonFlags, localFlags, flags, []string{"--user-data-dir=" + dataDir})
	environment := os.Environ()
	if !s.on("headed") {
		flags, environment = append(flags, headlessFlags...), append(environment, withoutApplications(scratch)...)
	}
	// Chrome refuses to start its sandbox as root.
	if os.Geteuid() == 0 || s["sandbox"] == "off" {
		flags = append(flags, "--no-sandbox")
	}
	command := exec.Command(path, flags...)
	var child *proc.Child
	var pipes *proc.Pipes
	sockets, err := proc.SocketDir(scratch)
	if err == nil {
		command.Env = append(environment, "TMPDIR="+sockets)
		pipes, err = proc.NewPipes()
	}
	if err == nil {
		passPipes(command, pipes)
		child, err = proc.Start(command, pipes)
	}
	if err != nil {
		proc.RemoveScratch(scratch)
		return link{}, fmt.Errorf("%w: %w", engine.ErrUnavailable, err)
	}
	return link{wire: transport.Delimited(pipes.FromChild, pipes.ToChild, 0), end: func() string {
		defer proc.RemoveScratch(scratch)
		return filepath.Base(path) + " ended: " + child.Stop()
	}}, nil
}
