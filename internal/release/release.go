// Package release knows where webskiff's releases are, and fetches them.
package release

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/webskiff/webskiff/internal/lazy"
)

// Repository is OWNER/NAME on GitHub. Only a release build has one, from its environment, so that no
// other build fetches from an address that is not ours.
var Repository string

// Version is this build's.
var Version string

const (
	maxDownload   = 64 << 20
	fetchPatience = 5 * time.Minute
)

// Stamp gives an installer script this release's repository and version. scripts/stamp.sh gives the
// repository to those that are published beside the archives.
func Stamp(script []byte) []byte {
	if Repository == "" {
		return script
	}
	script = bytes.ReplaceAll(script, []byte("${WEBSKIFF_REPOSITORY:-}"), []byte("${WEBSKIFF_REPOSITORY:-"+Repository+"}"))
	return bytes.ReplaceAll(script, []byte("${WEBSKIFF_VERSION:-latest}"), []byte("${WEBSKIFF_VERSION:-"+Version+"}"))
}

// Address is that of the releases: WEBSKIFF_RELEASES for a mirror, or else the repository's, or "".
func Address() string {
	if mirror := os.Getenv("WEBSKIFF_RELEASES"); mirror != "" || Repository == "" {
		return strings.TrimRight(mirror, "/")
	}
	return "https://github.com/" + Repository + "/releases"
}

func fetch(ctx context.Context, path string) ([]byte, error) {
	if Address() == "" {
		return nil, errors.New("this build is not from a release, so it knows of none; build it again from newer source")
	}
	ctx, cancel := context.WithTimeout(ctx, fetchPatience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, Address()+path, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", request.URL.Redacted(), response.Status)
	}
	content, err := io.ReadAll(io.LimitReader(response.Body, maxDownload))
	if err != nil {
		return nil, fmt.Errorf("the download of %s broke off: %w", request.URL.Redacted(), err)
	}
	return content, nil
}

var versionPattern = lazy.Regexp(`^(\d+)\.(\d+)\.(\d+)(-[0-9A-Za-z.-]+)?$`)

// Latest returns the newest release's version.
func Latest(ctx context.Context) (string, error) {
	content, err := fetch(ctx, "/latest/download/version.txt")
	version := strings.TrimSpace(string(content))
	if err == nil && !versionPattern().MatchString(version) {
		return "", errors.New("the release server's version.txt holds no version")
	}
	return version, err
}

// IsNewer compares two versions. A prerelease is older than its release.
func IsNewer(version, than string) bool {
	rank := func(version string) (numbers []int) {
		for i, part := range versionPattern().FindStringSubmatch(version) {
			if number, _ := strconv.Atoi(part); i == 4 {
				numbers = append(numbers, -min(1, len(part)))
			} else if i > 0 {
				numbers = append(numbers, number)
			}
		}
		return numbers
	}
	return slices.Compare(rank(version), rank(than)) > 0
}

// Download returns a release's binary for this platform, once its archive has matched the checksum.
func Download(ctx context.Context, version string) ([]byte, error) {
	name := fmt.Sprintf("webskiff-%s-%s.tar.gz", runtime.GOOS, runtime.GOARCH)
	sums, sumsErr := fetch(ctx, "/download/v"+version+"/checksums.txt")
	archive, err := fetch(ctx, "/download/v"+version+"/"+name)
	if err = cmp.Or(sumsErr, err); err != nil {
		return nil, err
	}
	if !slices.Contains(strings.Split(string(sums), "\n"), fmt.Sprintf("%x  %s", sha256.Sum256(archive), name)) {
		return nil, fmt.Errorf("%s does not match its checksum", name)
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	for files := tar.NewReader(unzipped); err == nil; {
		var file *tar.Header
		if file, err = files.Next(); err == nil && strings.TrimSuffix(file.Name, ".exe") == "webskiff" {
			return io.ReadAll(io.LimitReader(files, maxDownload))
		}
	}
	return nil, fmt.Errorf("%s holds no webskiff: %w", name, err)
}
