// Package passkey is a virtual WebAuthn authenticator, with the checks that a browser makes before it.
// Its keys are ES256 and discoverable, and it says that the user was present and verified.
package passkey

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/webskiff/webskiff/browser/internal/pagewire"
)

const (
	es256   = -7
	maxKeys = 200
	// The flags of authenticator data.
	presentAndVerified, holdsKey = 0x05, 0x40
)

var encode = base64.RawURLEncoding.EncodeToString

type credential struct {
	id, site, user string
	key            *ecdsa.PrivateKey
	uses           uint32
}

// Authenticator holds passkeys. Its zero value is empty, and it is safe for concurrent use.
type Authenticator struct {
	// mu guards the fields below.
	mu sync.Mutex
	// keys are newest first.
	keys []*credential
}

func refusal(name, message string) pagewire.PasskeyAnswer {
	return pagewire.PasskeyAnswer{Error: name, Message: message}
}

// Answer makes a passkey, or signs with one.
func (a *Authenticator) Answer(asked pagewire.PasskeyRequest) (answer pagewire.PasskeyAnswer) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch site, ok := siteOf(asked); {
	case !ok:
		answer = refusal("SecurityError", "The relying party ID is neither this page's domain nor a suffix of it.")
	case asked.Create:
		answer = a.create(asked, site)
	default:
		answer = a.sign(asked, site)
	}
	answer.ID = asked.ID
	return answer
}

// siteOf returns the relying party, which must be the page's host or a domain above it.
func siteOf(asked pagewire.PasskeyRequest) (string, bool) {
	page, err := url.Parse(asked.Origin)
	if err != nil || page.Hostname() == "" {
		return "", false
	}
	if asked.RPID == "" || asked.RPID == page.Hostname() {
		return page.Hostname(), true
	}
	return asked.RPID, strings.Contains(asked.RPID, ".") && strings.HasSuffix(page.Hostname(), "."+asked.RPID)
}

func clientData(kind string, asked pagewire.PasskeyRequest) []byte {
	// Some servers check these members in this order.
	encoded, _ := json.Marshal(struct {
		Type        string `json:"type"`
		Challenge   string `json:"challenge"`
		Origin      string `json:"origin"`
		CrossOrigin bool   `json:"crossOrigin"`
	}{kind, asked.Challenge, asked.Origin, false})
	return encoded
}

func (c *credential) authenticatorData(flags byte) []byte {
	site := sha256.Sum256([]byte(c.site))
	c.uses++
	return binary.BigEndian.AppendUint32(append(site[:], flags), c.uses)
}

func (a *Authenticator) create(asked pagewire.PasskeyRequest, site string) pagewire.PasskeyAnswer {
	if len(asked.Algorithms) > 0 && !slices.Contains(asked.Algorithms, es256) {
		return refusal("NotSupportedError", "The virtual authenticator makes only ES256 keys.")
	}
	if slices.ContainsFunc(a.keys, func(each *credential) bool { return each.site == site && slices.Contains(asked.Listed, each.id) }) {
		return refusal("InvalidStateError", "The authenticator already holds one of the excluded credentials.")
	}
	// None of these fails for P-256.
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	point, _ := key.PublicKey.Bytes()
	public, _ := x509.MarshalPKIXPublicKey(&key.PublicKey)
	id := []byte(rand.Text())
	made := &credential{id: encode(id), site: site, user: asked.User, key: key}
	others := slices.DeleteFunc(a.keys, func(each *credential) bool { return each.site == site && each.user == asked.User })
	a.keys = append([]*credential{made}, others[:min(len(others), maxKeys-1)]...)

	// In CBOR: {kty: EC2, alg: ES256, crv: P-256, x, y}, and {fmt: "none", attStmt: {}, authData}.
	cose := slices.Concat([]byte("\xa5\x01\x02\x03\x26\x20\x01\x21\x58\x20"), point[1:33], []byte("\x22\x58\x20"), point[33:])
	var model [16]byte
	data := slices.Concat(made.authenticatorData(presentAndVerified|holdsKey), model[:], []byte{0, byte(len(id))}, id, cose)
	attestation := slices.Concat([]byte("\xa3\x63fmt\x64none\x67attStmt\xa0\x68authData\x58"), []byte{byte(len(data))}, data)
	return pagewire.PasskeyAnswer{
		Credential: made.id, ClientDataJSON: encode(clientData("webauthn.create", asked)),
		AuthenticatorData: encode(data), AttestationObject: encode(attestation), PublicKey: encode(public),
	}
}

func (a *Authenticator) sign(asked pagewire.PasskeyRequest, site string) pagewire.PasskeyAnswer {
	at := slices.IndexFunc(a.keys, func(each *credential) bool {
		return each.site == site && (len(asked.Listed) == 0 || slices.Contains(asked.Listed, each.id))
	})
	if at < 0 {
		return refusal("NotAllowedError", "The virtual authenticator holds no such passkey for "+site+".")
	}
	chosen, client := a.keys[at], clientData("webauthn.get", asked)
	data, clientHash := chosen.authenticatorData(presentAndVerified), sha256.Sum256(client)
	digest := sha256.Sum256(slices.Concat(data, clientHash[:]))
	signature, _ := ecdsa.SignASN1(rand.Reader, chosen.key, digest[:])
	return pagewire.PasskeyAnswer{
		Credential: chosen.id, ClientDataJSON: encode(client), AuthenticatorData: encode(data), Signature: encode(signature), UserHandle: chosen.user,
	}
}
