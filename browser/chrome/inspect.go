package chrome

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/webskiff/webskiff/rpc/transport"
)

// usualDataDirs lists where browsers keep the user's own profile.
func usualDataDirs() (dirs []string) {
	root, _ := os.UserConfigDir()
	names := []string{"google-chrome", "chromium", "microsoft-edge", "BraveSoftware/Brave-Browser"}
	switch runtime.GOOS {
	case "darwin":
		names = []string{"Google/Chrome", "Chromium", "Microsoft Edge", "BraveSoftware/Brave-Browser"}
	case "windows":
		root = os.Getenv("LOCALAPPDATA")
		names = []string{"Google/Chrome/User Data", "Chromium/User Data", "Microsoft/Edge/User Data", "BraveSoftware/Brave-Browser/User Data"}
	}
	for _, name := range names {
		dirs = append(dirs, filepath.Join(root, name))
	}
	return dirs
}

// socketPath returns the path that a browser on this machine has written down for a port, or the plain one.
func socketPath(port string, dataDirs []string) string {
	for _, dir := range dataDirs {
		content, _ := os.ReadFile(filepath.Join(dir, "DevToolsActivePort"))
		if lines := strings.Fields(string(content)); len(lines) == 2 && lines[0] == port {
			return lines[1]
		}
	}
	return "/devtools/browser"
}

// dialInspected reaches a browser whose debugging was turned on at chrome://inspect. It serves only a
// WebSocket, and asks the user before it takes one.
func dialInspected(ctx context.Context, socket url.URL, header http.Header) (transport.Conn, error) {
	var dataDirs []string
	if name := socket.Hostname(); name == "localhost" || net.ParseIP(name).IsLoopback() {
		dataDirs = usualDataDirs()
	}
	socket.Scheme = strings.Replace(socket.Scheme, "http", "ws", 1)
	socket.Path = strings.TrimSuffix(socket.Path, "/json/version") + socketPath(socket.Port(), dataDirs)
	wire, err := transport.DialWebSocket(ctx, socket.String(), header)
	if err != nil {
		return nil, fmt.Errorf("%w; it has no /json/version either. If debugging was turned on at chrome://inspect, press Allow when Chrome asks", err)
	}
	return wire, nil
}
