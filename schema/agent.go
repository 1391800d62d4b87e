package schema

import (
	"encoding/json"
	"errors"
	"strings"
)

// RunParams give a task to a model. docs/agent.md has the rules.
type RunParams struct {
	// What to do or find out, in plain words.
	Task string `json:"task"`
	// The address to start at.
	Start string `json:"start,omitempty" webskiff:"address"`
	// Work in this browser, which stays open. Left out, the run has one of its own.
	Browser string `json:"browser,omitempty"`
	ModelChoice
	// A JSON Schema for the result's data.
	Output json.RawMessage `json:"output,omitempty"`
	Limits Limits          `json:"limits,omitzero"`
	// Named values that the model may see and use.
	Inputs map[string]string `json:"inputs,omitempty"`
	// Values that the model types by name and never sees. agent.secret is asked for each.
	Secrets []SecretRef `json:"secrets,omitempty"`
	// The only files that the model may upload.
	Attachments   []Attachment  `json:"attachments,omitempty"`
	Authorization Authorization `json:"authorization,omitzero"`
	// More tools for the model, which agent.tool runs.
	Tools []ToolSpec `json:"tools,omitempty"`
	// Let the model take screenshots. It must be one that reads images.
	Vision bool `json:"vision,omitempty"`
	// Write a trace to this HTML file.
	Record string `json:"record,omitempty" webskiff:"local"`
	// A script file. If it exists it is played, and the model takes over only where it fails. A run that
	// completes with the model's help writes it.
	Script string `json:"script,omitempty" webskiff:"local"`
	// The optional callbacks that the client answers.
	Callbacks []string `json:"callbacks,omitempty" jsonschema:"enum=event,enum=frame,enum=until,enum=confirm"`
	// Keep the run's cookies and site data under this name.
	Profile      string        `json:"profile,omitempty"`
	StorageState *StorageState `json:"storageState,omitempty"`
	Width        int           `json:"width,omitempty" jsonschema:"minimum=100,maximum=8000"`
	Height       int           `json:"height,omitempty" jsonschema:"minimum=100,maximum=8000"`
	UserAgent    string        `json:"userAgent,omitempty"`
	EngineChoice
	StorageSettings
}

func (p RunParams) check() error {
	if strings.TrimSpace(p.Task) == "" {
		return errors.New("task is empty")
	}
	return nil
}

// ModelChoice names a model.
type ModelChoice struct {
	// openai, openrouter, ollama, vllm, anthropic, or function for the client's agent.model. By
	// default WEBSKIFF_MODEL, or else the first whose key is in the environment.
	Model string `json:"model,omitempty"`
	// The model's name at that provider.
	ModelName string `json:"modelName,omitempty"`
	// Settings such as base_url.
	ModelOptions map[string]string `json:"modelOptions,omitempty"`
}

// Limits end a run as budget_exceeded.
type Limits struct {
	// Tool calls; 40 by default.
	MaxSteps   int     `json:"maxSteps,omitempty" jsonschema:"minimum=1,maximum=10000"`
	MaxSeconds float64 `json:"maxSeconds,omitempty" jsonschema:"minimum=0.001,maximum=604800"`
	// Input and output together.
	MaxTokens int `json:"maxTokens,omitempty" jsonschema:"minimum=1"`
	// It needs a model whose price is known.
	MaxDollars float64 `json:"maxDollars,omitempty" jsonschema:"minimum=0.000001"`
}

// SecretRef names a secret, and says where it may be typed.
type SecretRef struct {
	Name string `json:"name"`
	// Origins, written as for allowedOrigins.
	Origins []string `json:"origins" jsonschema:"minItems=1"`
}

// Attachment is a file for the model to upload.
type Attachment struct {
	Name string `json:"name"`
	// Base64.
	Data []byte `json:"data"`
}

// Authorization says what a run may do without asking.
type Authorization struct {
	// Buying, sending, deleting and the like.
	IrreversibleActions bool `json:"irreversibleActions,omitempty"`
}

// ToolSpec describes a tool to a model.
type ToolSpec struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// A JSON Schema of its arguments.
	Parameters json.RawMessage `json:"parameters,omitempty"`
}

// RunResult is how a run ended.
type RunResult struct {
	Status string `json:"status" jsonschema:"enum=complete,enum=unverified,enum=needs_login,enum=needs_input,enum=needs_confirmation,enum=blocked,enum=stuck,enum=budget_exceeded,enum=unavailable,enum=error"`
	// The model's answer, or what it needs.
	Answer string `json:"answer,omitempty"`
	// What the output schema asked for.
	Data json.RawMessage `json:"data,omitempty"`
	// Why data does not fit that schema.
	DataError string `json:"dataError,omitempty"`
	// The values of data that the model worked out, and did not copy.
	Derived []Derivation `json:"derived,omitempty"`
	// The quotes that code found in what the run read.
	Evidence []Evidence `json:"evidence"`
	Steps    []Step     `json:"steps"`
	Usage    Usage      `json:"usage"`
	FinalURL string     `json:"finalUrl,omitempty"`
	// The files that pages saved.
	Downloads []Download `json:"downloads"`
	// Why the status is not complete.
	Error string `json:"error,omitempty"`
	// A program on the SDK that repeats the run's actions with no model.
	Script string `json:"script,omitempty"`
	// What the caller should know, though it did not end the run.
	Warnings []string `json:"warnings,omitempty"`
	// What became of the parameter script.
	Replay *Replay `json:"replay,omitempty"`
}

// Derivation says how a value of a run's data follows from quotes.
type Derivation struct {
	// Where the value is, as in /total. A * stands for every item of a list.
	Path string `json:"path"`
	// sum or count, which code has redone; or reading, which it cannot.
	By   string   `json:"by"`
	From []string `json:"from"`
}

// Replay says how far a saved script took a run.
type Replay struct {
	// How many of its steps succeeded.
	Steps int `json:"steps"`
	// Why the model had to take over.
	Stopped string `json:"stopped,omitempty"`
	// The file was written.
	Saved bool `json:"saved,omitempty"`
}

// The statuses of a run.
const (
	Complete          = "complete"
	Unverified        = "unverified"
	NeedsLogin        = "needs_login"
	NeedsInput        = "needs_input"
	NeedsConfirmation = "needs_confirmation"
	Blocked           = "blocked"
	Stuck             = "stuck"
	BudgetExceeded    = "budget_exceeded"
	Unavailable       = "unavailable"
	Failed            = "error"
)

// Evidence is a quote from a page.
type Evidence struct {
	Quote string `json:"quote"`
	URL   string `json:"url"`
}

// Step is one tool call of a run.
type Step struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	OK        bool            `json:"ok"`
	Changed   bool            `json:"changed,omitempty"`
	// Where the browser was afterwards.
	URL string `json:"url,omitempty"`
	// The start of what the model was told.
	Result string `json:"result,omitempty"`
	Ms     int    `json:"ms"`
	// The saved script took it, and not the model.
	Replayed bool `json:"replayed,omitempty"`
}

// Usage is what a model's calls took.
type Usage struct {
	// All input, cached or not.
	InputTokens  int `json:"inputTokens"`
	OutputTokens int `json:"outputTokens"`
	// The input that was read from the provider's cache, and that was written to it.
	CachedTokens     int `json:"cachedTokens,omitempty"`
	CacheWriteTokens int `json:"cacheWriteTokens,omitempty"`
	// The cost. It is left out when the price is not known.
	Dollars *float64 `json:"dollars,omitempty"`
	// The model gave no counts, so these are guessed from the length of the text.
	Estimated bool `json:"estimated,omitempty"`
}

// RunEvent is news of a run that is under way.
type RunEvent struct {
	Type string `json:"type" jsonschema:"enum=start,enum=thought,enum=step,enum=end"`
	// The browser's id at the start, the model's words for a thought, and the status at the end.
	Text string `json:"text,omitempty"`
	Step *Step  `json:"step,omitempty"`
}

// Proposal is an action that may not be undone.
type Proposal struct {
	// What would be done, as code read it from the page.
	Action string `json:"action"`
	URL    string `json:"url"`
	// Why it is taken for irreversible.
	Reason string `json:"reason"`
}

// Address holds a page's address.
type Address struct {
	URL string `json:"url"`
}

// SecretRequest asks for a secret's value, which is about to be typed.
type SecretRequest struct {
	Name string `json:"name"`
	// The origin of the frame that will get it.
	Origin string `json:"origin"`
}

// ModelRequest is one turn's input.
type ModelRequest struct {
	System   string         `json:"system"`
	Messages []ModelMessage `json:"messages"`
	Tools    []ToolSpec     `json:"tools"`
	// The most output tokens that the run's limits leave.
	MaxTokens int `json:"maxTokens,omitempty"`
}

// ModelMessage is one message of a conversation.
type ModelMessage struct {
	Role   string     `json:"role" jsonschema:"enum=user,enum=assistant,enum=tool"`
	Text   string     `json:"text"`
	Images []File     `json:"images,omitempty"`
	Calls  []ToolCall `json:"calls,omitempty"`
	// For the role tool, the call that it answers, and whether that failed.
	CallID  string `json:"callId,omitempty"`
	IsError bool   `json:"isError,omitempty"`
	// What the provider wants back unchanged, such as its reasoning.
	Native json.RawMessage `json:"native,omitempty"`
}

// ToolCall is a model's use of a tool.
type ToolCall struct {
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

// ModelReply is one turn's output.
type ModelReply struct {
	Text  string     `json:"text,omitempty"`
	Calls []ToolCall `json:"calls,omitempty"`
	Usage *Usage     `json:"usage,omitempty"`
	// It comes back in this turn's message.
	Native json.RawMessage `json:"native,omitempty"`
	// Why the reply ended early, if it did. Its text is then no answer.
	Stop string `json:"stop,omitempty" jsonschema:"enum=length,enum=refusal"`
}

// Why a model's reply ended early.
const (
	StopLength  = "length"
	StopRefusal = "refusal"
)
