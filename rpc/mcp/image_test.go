package mcp

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"testing"

	"github.com/webskiff/webskiff/schema"
)

func TestScreenshotsAreFittedForHosts(t *testing.T) {
	for name, each := range map[string]struct {
		width, height, scale int
		mimeType             string
	}{
		"small": {100, 100, 1, "image/png"},
		"heavy": {1100, 1100, 1, "image/jpeg"},
		"tall":  {21, 16_001, 4, "image/jpeg"},
	} {
		noise := image.NewNRGBA(image.Rect(0, 0, each.width, each.height))
		_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
		var encoded bytes.Buffer
		if err := (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&encoded, noise); err != nil {
			t.Fatal(err)
		}
		file, scale, err := fitted(schema.File{Data: encoded.Bytes(), MimeType: "image/png", Width: each.width, Height: each.height})
		size, _, _ := image.DecodeConfig(bytes.NewReader(file.Data))
		if err != nil || scale != each.scale || file.MimeType != each.mimeType || len(file.Data) > maxImageBytes || size.Height != (each.height+scale-1)/scale {
			t.Errorf("%s: %v, scale %d, %s of %d bytes, %d high", name, err, scale, file.MimeType, len(file.Data), size.Height)
		}
	}
}
