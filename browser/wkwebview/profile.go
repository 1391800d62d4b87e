package wkwebview

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/webskiff/webskiff/internal/state"
)

const masterKeyBytes = 16

func randomBytes(count int) []byte {
	random := make([]byte, count)
	_, _ = rand.Read(random) // it never fails
	return random
}

// openStore returns a data store that the caller owns, and its WebCrypto master key.
func (p *platform) openStore(dir string) (store id, key []byte, err error) {
	if dir == "" {
		return p.Retain(p.ThrowawayStore()), randomBytes(masterKeyBytes), nil
	}
	if key, err = masterKeyIn(dir); err != nil {
		return 0, nil, err
	}
	// A store outlives its closing for a while, and two on one folder would not see each other's
	// data. The key tells a folder from one that was removed and made again.
	name := p.text(fmt.Sprintf("%x %s", key, dir))
	if store = p.Retain(p.TableGet(p.stores, name)); store == 0 {
		if store, err = p.newStore(dir); err == nil {
			p.TableSet(p.stores, store, name)
		}
	}
	return store, key, err
}

// masterKeyIn gives a new profile a key of its own, since the keychain's one raises a prompt after
// each update of the binary. A profile that has data and no key was wrapped with that one, and keeps it.
func masterKeyIn(dir string) ([]byte, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "webcrypto-key")
	key, err := os.ReadFile(path)
	if err == nil && len(key) != masterKeyBytes {
		return nil, fmt.Errorf("%s does not hold a key of %d bytes", path, masterKeyBytes)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
		return nil, err
	}
	key = randomBytes(masterKeyBytes)
	return key, state.Replace(path, key, 0o600)
}

// onMasterKey's answer must outlive the pool that it is made in, so the storage keeps it.
func (p *platform) onMasterKey(_, web id) (data id) {
	p.with(web, func(v *view) {
		s := v.storage
		if s.keyData == 0 {
			s.keyData = p.InitData(p.alloc("NSData"), p.text(base64.StdEncoding.EncodeToString(s.masterKey)), 0)
		}
		data = s.keyData
	})
	return data
}

// newStore returns a store that the caller owns. Only macOS 15.2 can keep one in a chosen folder.
// Earlier systems file it under ~/Library/WebKit by an identifier, which the folder then records,
// so that the profile outlives an upgrade.
func (p *platform) newStore(dir string) (id, error) {
	record := filepath.Join(dir, "store-identifier")
	identifier, err := os.ReadFile(record)
	if errors.Is(err, fs.ErrNotExist) {
		if p.InitStoreSettings != nil && p.InitStore != nil {
			settings := p.InitStoreSettings(p.alloc("_WKWebsiteDataStoreConfiguration"), p.NewFileURL(p.text(dir)))
			defer p.Release(settings)
			return p.InitStore(p.alloc("WKWebsiteDataStore"), settings), nil
		}
		random := randomBytes(16)
		identifier = fmt.Appendf(nil, "%X-%X-%X-%X-%X", random[:4], random[4:6], random[6:8], random[8:10], random[10:])
		err = os.WriteFile(record, identifier, 0o600)
	}
	if err != nil {
		return 0, err
	}
	uuid := p.InitUUID(p.alloc("NSUUID"), p.text(strings.TrimSpace(string(identifier))))
	if uuid == 0 {
		return 0, fmt.Errorf("%s does not hold a UUID", record)
	}
	defer p.Release(uuid)
	return p.Retain(p.StoreForIdentifier(uuid)), nil
}
