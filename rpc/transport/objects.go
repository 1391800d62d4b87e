package transport

import "encoding/json"

// Objects reads and writes a connection's messages as JSON values.
type Objects struct{ Conn }

// ReadObject decodes the next message.
func (s Objects) ReadObject(into any) error {
	message, err := s.Read()
	if err != nil {
		return err
	}
	return json.Unmarshal(message, into)
}

// WriteObject sends a value.
func (s Objects) WriteObject(object any) error {
	message, err := json.Marshal(object)
	if err != nil {
		return err
	}
	if len(message) > MaxMessage {
		return ErrTooLarge
	}
	return s.Write(message)
}
